include { quoted } from '../../command_line'

process METHYLFILL_SHARD_FILL {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), path(shard), path(model)

    output:
    tuple val(meta), path("${prefix}.npz"), emit: part
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: shard.baseName.replace('shard', 'part')
    """
    TMPDIR=\$PWD methylfill_shard_fill.py \\
        ${quoted(shard)} \\
        --model ${quoted(model)} \\
        --output ${quoted("${prefix}.npz")} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: shard.baseName.replace('shard', 'part')
    """
    touch ${quoted("${prefix}.npz")}
    """
}
