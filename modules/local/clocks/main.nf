include { quoted ; stagedWords } from '../../command_line'

process METHYLFILL_CLOCKS {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}.tsv"), emit: scores
    tuple val(meta), path('age_*.tsv'), emit: ages, optional: true
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_clocks.py \\
        ${quoted(inputs)} \\
        ${stagedWords(options, option_files)} \\
        --output ${quoted("${prefix}.tsv")} \\
        --ages . \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    touch ${quoted("${prefix}.tsv")}
    """
}
