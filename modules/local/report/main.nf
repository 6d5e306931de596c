include { quoted ; stagedWords } from '../../command_line'

process METHYLFILL_REPORT {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}.html"), emit: html
    tuple val(meta), path('summary.tsv'), emit: summary
    tuple val(meta), path('multiqc/*_mqc.json', arity: '1..*'), emit: multiqc
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_report.py \\
        ${quoted(inputs)} \\
        ${stagedWords(options, option_files)} \\
        --output ${quoted("${prefix}.html")} \\
        --save-summary summary.tsv \\
        --save-multiqc multiqc \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir multiqc
    touch ${quoted("${prefix}.html")} summary.tsv
    echo '{"data": {}}' > multiqc/methylfill_stats_mqc.json
    """
}
