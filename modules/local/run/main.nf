// Written by `make forms` from the registry of stages. Do not edit.

process METHYLFILL_RUN {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("betas.h5ad"), emit: matrix
    tuple val(meta), path("betas.tsv.gz"), emit: table, optional: true
    tuple val(meta), path("cells.tsv"), emit: cells, optional: true
    tuple val(meta), path("cpg_tests.tsv"), emit: cpg_tests, optional: true
    tuple val(meta), path("clocks.tsv"), emit: scores
    tuple val(meta), path("age_acceleration.tsv"), emit: age_acceleration, optional: true
    tuple val(meta), path("age_accuracy.tsv"), emit: age_accuracy, optional: true
    tuple val(meta), path("change.tsv"), emit: change, optional: true
    tuple val(meta), path("mean_change.tsv"), emit: mean_change, optional: true
    tuple val(meta), path("qc/samples.tsv"), emit: sheet
    tuple val(meta), path("qc/gaps.tsv"), emit: gap_kinds
    tuple val(meta), path("qc/sample_qc.tsv"), emit: sample_qc
    tuple val(meta), path("qc/cpg_qc.tsv.gz"), emit: cpg_qc
    tuple val(meta), path("qc/groups.tsv"), emit: groups
    tuple val(meta), path("qc/overlap.tsv"), emit: overlap
    tuple val(meta), path("qc/densities.tsv"), emit: densities
    tuple val(meta), path("qc/associations.tsv"), emit: associations
    tuple val(meta), path("qc/warnings.tsv"), emit: warnings
    tuple val(meta), path("qc/platform_shift.tsv"), emit: platform_shift
    tuple val(meta), path("qc/identity.tsv"), emit: identity
    tuple val(meta), path("qc/offsets.npz"), emit: saved_offsets, optional: true
    tuple val(meta), path("report.html"), emit: html
    tuple val(meta), path("summary.tsv"), emit: summary
    tuple val(meta), path("multiqc/methylfill_*_mqc.json", arity: '1..*'), emit: multiqc
    tuple val(meta), path("betas.tsv.gz.marks.npz"), emit: marks, optional: true
    tuple val(meta), path(".methylfill-files.json"), emit: file_list
    tuple val(meta), path("age_*.tsv"), emit: ages, optional: true
    tuple val(meta), path("qc/*", arity: '1..*'), emit: tables
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def staged = option_files.iterator()
    """
    TMPDIR=\$PWD methylfill_run.py \\
        ${quoted(inputs)} \\
        ${quoted(options.collect { word -> word instanceof Path ? staged.next() : word })} \\
        --outdir . \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    """
    mkdir -p multiqc
    mkdir -p qc
    touch betas.h5ad
    touch clocks.tsv
    touch qc/samples.tsv
    touch qc/gaps.tsv
    touch qc/sample_qc.tsv
    gzip < /dev/null > qc/cpg_qc.tsv.gz
    touch qc/groups.tsv
    touch qc/overlap.tsv
    touch qc/densities.tsv
    touch qc/associations.tsv
    touch qc/warnings.tsv
    touch qc/platform_shift.tsv
    touch qc/identity.tsv
    touch report.html
    touch summary.tsv
    echo '{"data": {}}' > multiqc/methylfill_0_mqc.json
    echo '{"data": {}}' > .methylfill-files.json
    """
}

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}
