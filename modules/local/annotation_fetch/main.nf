include { quoted ; stagedWords } from '../../command_line'

process METHYLFILL_ANNOTATION_FETCH {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), val(platforms), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}"), emit: folder
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_annotation_fetch.py \\
        ${quoted(platforms)} \\
        ${stagedWords(options, option_files)} \\
        --output ${quoted(prefix)} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    """
}
