class: GalaxyWorkflow
label: methylfill, stage by stage
doc: Fill missing DNA methylation values and score epigenetic clocks. The numbers are those of methylfill run.
license: MIT
release: 0.1.0
creator:
  - class: Organization
    name: The methylfill maintainers
inputs:
  Methylation data:
    type: collection
    collection_type: list
    doc: Matrices of beta values, or a file for each sample. They are merged.
  Sample sheet:
    type: data
    optional: true
    doc: A table with a sample_id column, and any of platform, age and sex.
  CpG positions:
    type: data
    optional: true
    doc: A table of probe_id, chrom and pos, or an Illumina manifest. Without it, this server's positions are used.
  CpG islands:
    type: data
    optional: true
    doc: UCSC's cpgIslandExt table or a BED file, to go with your own positions.
outputs:
  Filled matrix:
    outputSource: OSMI/matrix
  Filled table:
    outputSource: Export/table
  Clock scores:
    outputSource: Clocks/scores
  Summary and warnings:
    outputSource: Report/summary
  Report page:
    outputSource: Report/report
  Quality tables:
    outputSource: QC/quality
steps:
  Import:
    tool_id: methylfill_import
    tool_version: 0.1.0+galaxy0
    doc: Join the files into one matrix.
    in:
      inputs: Methylation data
      samples: Sample sheet
      annotation: CpG positions
      positions|islands: CpG islands
    out:
      matrix:
        hide: true
  Annotate:
    tool_id: methylfill_annotate
    tool_version: 0.1.0+galaxy0
    doc: Find each CpG's position and island.
    in:
      inputs: Import/matrix
      annotation: CpG positions
      islands: CpG islands
  QC:
    tool_id: methylfill_qc
    tool_version: 0.1.0+galaxy0
    doc: Find the platforms and count the gaps.
    in:
      inputs: Import/matrix
      annotation: Annotate/cpgs
  Sporadic:
    tool_id: methylfill_sporadic
    tool_version: 0.1.0+galaxy0
    doc: Fill values that failed in single samples.
    in:
      inputs: Import/matrix
      samples: QC/sheet
      annotation: Annotate/cpgs
    out:
      matrix:
        hide: true
  MOREL:
    tool_id: methylfill_morel
    tool_version: 0.1.0+galaxy0
    doc: Fill CpGs that a whole platform lacks.
    in:
      inputs: Sporadic/matrix
      annotation: Annotate/cpgs
    state:
      method_choice:
        method: boost
    out:
      matrix:
        hide: true
  OSMI:
    tool_id: methylfill_osmi
    tool_version: 0.1.0+galaxy0
    doc: Fill CpGs that no sample has.
    in:
      inputs: MOREL/matrix
      annotation: Annotate/cpgs
    state:
      method_choice:
        method: boost
  Clocks:
    tool_id: methylfill_clocks
    tool_version: 0.1.0+galaxy0
    doc: Score the epigenetic clocks.
    in:
      inputs: OSMI/matrix
      annotation: CpG positions
      positions|islands: CpG islands
  Export:
    tool_id: methylfill_export
    tool_version: 0.1.0+galaxy0
    doc: Write the filled matrix as a table.
    in:
      inputs: OSMI/matrix
  Report:
    tool_id: methylfill_report
    tool_version: 0.1.0+galaxy0
    doc: Describe the gaps, the filling and the scores.
    in:
      inputs: OSMI/matrix
      clock_scores: Clocks/scores
