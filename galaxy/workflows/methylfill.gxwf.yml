# `make forms` writes each step's state, and the positions.
class: GalaxyWorkflow
label: methylfill, stage by stage
doc: Fill missing DNA methylation values and score epigenetic clocks. The numbers are those of methylfill run.
license: MIT
release: 0.2.0
creator:
- class: Organization
  name: The methylfill maintainers
inputs:
  Methylation data:
    type: collection
    collection_type: list
    optional: true
    doc: Always choose a collection of matrices, IDATs or files with one sample each. They are merged. It is marked optional
      only so that Galaxy preselects no results.
    position:
      left: 0
      top: 0
  Sample sheet:
    type: data
    optional: true
    doc: A table with a sample_id column, and any of platform, age and sex.
    position:
      left: 0
      top: 130
  Positions on this server:
    type: string
    restrictOnConnections: true
    doc: Prepared by your administrator. Choose 'none' if you give your own below.
    position:
      left: 0
      top: 260
  CpG positions:
    type: data
    optional: true
    doc: A table of probe_id, chrom and pos, or an Illumina manifest. Used instead of the server's.
    position:
      left: 0
      top: 390
  CpG islands:
    type: data
    optional: true
    doc: UCSC's cpgIslandExt table or a BED file, to go with your own positions.
    position:
      left: 0
      top: 520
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
    tool_version: 0.2.0+galaxy0
    doc: Join the files into one matrix.
    in:
      inputs: Methylation data
      samples: Sample sheet
      annotation_dir: Positions on this server
      annotation: CpG positions
    out:
      matrix:
        hide: true
    state:
      inputs:
        __class__: ConnectedValue
      samples:
        __class__: ConnectedValue
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      target_choice:
        target: ''
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        genome: ''
        probes_only: false
    position:
      left: 280
      top: 0
  QC:
    tool_id: methylfill_qc
    tool_version: 0.2.0+galaxy0
    doc: Find the platforms and count the gaps.
    in:
      inputs: Import/matrix
      annotation: CpG positions
      annotation_dir: Positions on this server
      positions|islands: CpG islands
    state:
      inputs:
        __class__: ConnectedValue
      samples: null
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        islands:
          __class__: ConnectedValue
        genome: ''
        target_choice:
          target: ''
        probes_only: false
    position:
      left: 560
      top: 0
  Sporadic:
    tool_id: methylfill_sporadic
    tool_version: 0.2.0+galaxy0
    doc: Fill values that failed in single samples.
    in:
      inputs: Import/matrix
      samples: QC/sheet
      annotation: CpG positions
      annotation_dir: Positions on this server
      positions|islands: CpG islands
    out:
      matrix:
        hide: true
    state:
      inputs:
        __class__: ConnectedValue
      samples:
        __class__: ConnectedValue
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      method_choice:
        method: boost
      filling:
        sporadic_method_choice:
          sporadic_method: ''
        reference_choice:
          reference: atlas
        max_error: null
        self_check: true
        seed: '0'
      trust:
        min_r2: null
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        islands:
          __class__: ConnectedValue
        genome: ''
        target_choice:
          target: ''
        probes_only: false
    position:
      left: 840
      top: 0
  MOREL:
    tool_id: methylfill_morel
    tool_version: 0.2.0+galaxy0
    doc: Fill CpGs that a whole platform lacks.
    in:
      inputs: Sporadic/matrix
      annotation: CpG positions
      annotation_dir: Positions on this server
      positions|islands: CpG islands
    state:
      inputs:
        __class__: ConnectedValue
      samples: null
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      method_choice:
        method: boost
      filling:
        sporadic_method_choice:
          sporadic_method: ''
        reference_choice:
          reference: atlas
        max_error: null
        self_check: true
        seed: '0'
      trust:
        min_r2: null
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        islands:
          __class__: ConnectedValue
        genome: ''
        target_choice:
          target: ''
        probes_only: false
    out:
      matrix:
        hide: true
    position:
      left: 1120
      top: 0
  OSMI:
    tool_id: methylfill_osmi
    tool_version: 0.2.0+galaxy0
    doc: Fill CpGs that no sample has.
    in:
      inputs: MOREL/matrix
      annotation: CpG positions
      annotation_dir: Positions on this server
      positions|islands: CpG islands
    state:
      inputs:
        __class__: ConnectedValue
      samples: null
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      target_choice:
        target: ''
      method_choice:
        method: boost
      reference_choice:
        reference: atlas
      filling:
        sporadic_method_choice:
          sporadic_method: ''
        max_error: null
        denoise: false
        self_check: true
        seed: '0'
      trust:
        min_r2: null
      batches:
        each_alone: false
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        islands:
          __class__: ConnectedValue
        genome: ''
        probes_only: false
    position:
      left: 1400
      top: 0
  Clocks:
    tool_id: methylfill_clocks
    tool_version: 0.2.0+galaxy0
    doc: Score the epigenetic clocks.
    in:
      inputs: OSMI/matrix
      annotation_dir: Positions on this server
      annotation: CpG positions
      positions|islands: CpG islands
    state:
      inputs:
        __class__: ConnectedValue
      samples: null
      clocks_choice:
        clocks: auto
      tissue: ''
      coefficients: null
      annotation_dir:
        __class__: ConnectedValue
      annotation:
        __class__: ConnectedValue
      reference_choice:
        reference: atlas
      scoring:
        species: null
        min_measured: '0.7'
        bmiq: true
        score_failed: false
      cell_types:
        cell_reference_choice:
          cell_reference: auto
      filling:
        method_choice:
          method: boost
        sporadic_method_choice:
          sporadic_method: ''
        seed: '0'
      batches:
        each_alone: false
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      filters:
        max_sample_missing: null
        max_cpg_missing: null
        complete_cases: false
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        islands:
          __class__: ConnectedValue
        genome: ''
        target_choice:
          target: ''
        probes_only: false
    position:
      left: 1680
      top: 0
  Export:
    tool_id: methylfill_export
    tool_version: 0.2.0+galaxy0
    doc: Write the filled matrix as a table.
    in:
      inputs: OSMI/matrix
    state:
      inputs:
        __class__: ConnectedValue
      layer: betas
      scale: beta
      bridging:
        baseline_platform: null
        offsets: null
      reading:
        samples: null
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        annotation: null
        genome: ''
        target_choice:
          target: ''
        probes_only: false
        annotation_dir: none
    position:
      left: 1960
      top: 0
  Report:
    tool_id: methylfill_report
    tool_version: 0.2.0+galaxy0
    doc: Describe the gaps, the filling and the scores.
    in:
      inputs: OSMI/matrix
      clock_scores: Clocks/scores
    state:
      inputs:
        __class__: ConnectedValue
      clock_scores:
        __class__: ConnectedValue
      cpg_tests: null
      samples: null
      cell_types:
        cell_reference_choice:
          cell_reference: auto
      bridging:
        bridge: true
        baseline_platform: null
        offsets: null
      reading:
        ignore_extra_samples: false
        values: beta
        samples_in: auto
        zeros: auto
        detection_p: null
        detection_p_values: null
        filled_as_measured: false
        min_depth: '5'
        coordinates: auto
        fasta: null
      positions:
        annotation: null
        islands: null
        genome: ''
        target_choice:
          target: ''
        probes_only: false
        annotation_dir: none
    position:
      left: 2240
      top: 0
