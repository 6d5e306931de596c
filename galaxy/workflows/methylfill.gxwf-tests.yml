- doc: Two simulated platforms, with a sample sheet and positions
  job:
    Methylation data:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: first, path: ../test-data/platform1.tsv}
        - {class: File, identifier: second, path: ../test-data/platform2.tsv}
    Sample sheet: {class: File, path: ../test-data/samples.tsv}
    Positions on this server: none
    CpG positions: {class: File, path: ../test-data/annotation.tsv}
  outputs:
    Filled table:
      asserts:
        - {that: has_n_lines, n: 301}
        - {that: has_n_columns, n: 13}
        - {that: not_has_text, text: NA}
    Clock scores:
      asserts:
        - {that: has_line_matching, expression: 'sim01\thannum\t\d+\.\d+\tyears\t.*'}
    Summary and warnings:
      asserts:
        - {that: has_text, text: boost}
        - {that: not_has_text, text: morel-rf}
