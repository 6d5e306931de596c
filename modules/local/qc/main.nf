// Written by `make forms` from the registry of stages. Do not edit.

process METHYLFILL_QC {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}/samples.tsv"), emit: sheet
    tuple val(meta), path("${prefix}/gaps.tsv"), emit: gap_kinds
    tuple val(meta), path("${prefix}/sample_qc.tsv"), emit: sample_qc
    tuple val(meta), path("${prefix}/cpg_qc.tsv.gz"), emit: cpg_qc
    tuple val(meta), path("${prefix}/groups.tsv"), emit: groups
    tuple val(meta), path("${prefix}/overlap.tsv"), emit: overlap
    tuple val(meta), path("${prefix}/densities.tsv"), emit: densities
    tuple val(meta), path("${prefix}/associations.tsv"), emit: associations
    tuple val(meta), path("${prefix}/warnings.tsv"), emit: warnings
    tuple val(meta), path("${prefix}/platform_shift.tsv"), emit: platform_shift
    tuple val(meta), path("${prefix}/identity.tsv"), emit: identity
    tuple val(meta), path("${prefix}/offsets.npz"), emit: saved_offsets, optional: true
    tuple val(meta), path("${prefix}/*", arity: '1..*'), emit: tables
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def staged = option_files.iterator()
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_qc.py \\
        ${quoted(inputs)} \\
        ${quoted(options.collect { word -> word instanceof Path ? staged.next() : word })} \\
        --output ${quoted("${prefix}")} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${quoted("${prefix}")}
    touch ${quoted("${prefix}/samples.tsv")}
    touch ${quoted("${prefix}/gaps.tsv")}
    touch ${quoted("${prefix}/sample_qc.tsv")}
    gzip < /dev/null > ${quoted("${prefix}/cpg_qc.tsv.gz")}
    touch ${quoted("${prefix}/groups.tsv")}
    touch ${quoted("${prefix}/overlap.tsv")}
    touch ${quoted("${prefix}/densities.tsv")}
    touch ${quoted("${prefix}/associations.tsv")}
    touch ${quoted("${prefix}/warnings.tsv")}
    touch ${quoted("${prefix}/platform_shift.tsv")}
    touch ${quoted("${prefix}/identity.tsv")}
    """
}

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}
