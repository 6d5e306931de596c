// Written by `make forms` from the registry of stages. Do not edit.

process METHYLFILL_SHARD_FILL {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), path(inputs), path(model)

    output:
    tuple val(meta), path("${prefix}.npz"), emit: part
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: inputs.baseName.replace('shard', 'part')
    """
    TMPDIR=\$PWD methylfill_shard_fill.py \\
        ${quoted(inputs)} \\
        --model ${quoted(model)} \\
        --output ${quoted("${prefix}.npz")} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: inputs.baseName.replace('shard', 'part')
    """
    touch ${quoted("${prefix}.npz")}
    """
}

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}
