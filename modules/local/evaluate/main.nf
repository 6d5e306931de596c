// Written by `make forms` from the registry of stages. Do not edit.

process METHYLFILL_EVALUATE {
    tag "${meta.id}"
    label 'process_high'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}/ranking.tsv"), emit: ranking
    tuple val(meta), path("${prefix}/breakdown.tsv"), emit: breakdown
    tuple val(meta), path("${prefix}/components.tsv"), emit: components
    tuple val(meta), path("${prefix}/clocks.tsv"), emit: clocks
    tuple val(meta), path("${prefix}/clock_scores.tsv"), emit: clock_scores
    tuple val(meta), path("${prefix}/reliability.tsv"), emit: reliability
    tuple val(meta), path("${prefix}/reliability_differences.tsv"), emit: reliability_differences
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def staged = option_files.iterator()
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_evaluate.py \\
        ${quoted(inputs)} \\
        ${quoted(options.collect { word -> word instanceof Path ? staged.next() : word })} \\
        --outdir ${quoted("${prefix}")} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${quoted("${prefix}")}
    touch ${quoted("${prefix}/ranking.tsv")}
    touch ${quoted("${prefix}/breakdown.tsv")}
    touch ${quoted("${prefix}/components.tsv")}
    touch ${quoted("${prefix}/clocks.tsv")}
    touch ${quoted("${prefix}/clock_scores.tsv")}
    touch ${quoted("${prefix}/reliability.tsv")}
    touch ${quoted("${prefix}/reliability_differences.tsv")}
    """
}

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}
