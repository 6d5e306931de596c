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
      - idats.md
      - inputs.md
      - r.md
      - calls.md
      - annotation.md
      - qc.md
  - Your results:
      - output.md
      - clocks.md
      - study.md
      - cells.md
      - associate.md
      - platforms.md
      - batches.md
  - Filling:
      - reference.md
      - sequencing.md
      - methods.md
      - evaluate.md
  - Ways to run it:
      - galaxy.md
      - python.md
      - usage.md
      - administrators.md
  - Look it up:
      - glossary.md
      - clock-list.md
      - cli.md
      - api.md
      - simulate.md
  - How well it works:
      - accuracy.md
      - validation.md
      - performance.md
  - How it works:
      - boost.md
      - details/methods.md
      - details/clocks.md
      - details/studies.md
      - details/qc.md
      - details/files.md
  - For developers:
      - architecture.md
      - development.md
      - modules.md
