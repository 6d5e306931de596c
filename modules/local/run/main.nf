include { quoted ; stagedWords } from '../../command_line'

process METHYLFILL_RUN {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path('betas.h5ad'), emit: matrix
    tuple val(meta), path('betas.tsv.gz'), emit: table, optional: true
    tuple val(meta), path('clocks.tsv'), emit: scores
    tuple val(meta), path('age_*.tsv'), emit: ages, optional: true
    tuple val(meta), path('qc/*', arity: '1..*'), emit: tables
    tuple val(meta), path('report.html'), emit: html
    tuple val(meta), path('summary.tsv'), emit: summary
    tuple val(meta), path('multiqc/*_mqc.json', arity: '1..*'), emit: multiqc
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    """
    TMPDIR=\$PWD methylfill_run.py \\
        ${quoted(inputs)} \\
        ${stagedWords(options, option_files)} \\
        --outdir . \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    """
    mkdir qc multiqc
    touch betas.h5ad clocks.tsv qc/gaps.tsv report.html summary.tsv
    echo '{"data": {}}' > multiqc/methylfill_stats_mqc.json
    """
}
