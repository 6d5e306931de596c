// Written by `make forms` from the registry of stages. Do not edit.

process METHYLFILL_SIMULATE {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}"), emit: cohort
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def staged = option_files.iterator()
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_simulate.py \\
        ${quoted(options.collect { word -> word instanceof Path ? staged.next() : word })} \\
        --outdir ${quoted("${prefix}")} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${quoted("${prefix}")}
    """
}

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}
