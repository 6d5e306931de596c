# methylfill comes from this checkout: no package of that name has been published.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - conda-forge::python=3.14
  - conda-forge::pip
  - pip:
      - --editable ../../..[dnn]
