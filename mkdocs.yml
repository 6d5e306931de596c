site_name: methylfill
site_description: Fill missing DNA-methylation values, score epigenetic clocks and test CpGs, each with an honest error
theme:
  name: readthedocs
  highlightjs: false # It would be loaded from another site.
markdown_extensions:
  - tables
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start here: index.md
  - Tutorials:
      - tutorials/one-sample.md
      - tutorials/two-platforms.md
      - tutorials/two-visits.md
      - tutorials/shallow-sequencing.md
  - Your data:
      - inputs.md
      - idats.md
      - calls.md
      - r.md
      - annotation.md
      - qc.md
  - Your results:
      - output.md
      - clocks.md
      - clock-list.md
      - cells.md
      - study.md
      - associate.md
      - platforms.md
      - batches.md
  - Filling:
      - boost.md
      - reference.md
      - sequencing.md
      - methods.md
      - evaluate.md
      - simulate.md
  - Ways to run it:
      - usage.md
      - galaxy.md
      - python.md
      - administrators.md
  - Look it up:
      - cli.md
      - api.md
      - glossary.md
      - accuracy.md
      - performance.md
  - For developers:
      - architecture.md
      - development.md
