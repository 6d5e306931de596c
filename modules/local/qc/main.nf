include { quoted ; stagedWords } from '../../command_line'

process METHYLFILL_QC {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.1.0'}"

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*', arity: '1..*'), val(options), path(option_files, stageAs: 'option?/*', arity: '0..*')

    output:
    tuple val(meta), path("${prefix}/*", arity: '1..*'), emit: tables
    tuple val("${task.process}"), val('methylfill'), eval("methylfill --version | sed 's/.* //'"), topic: versions, emit: versions

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: meta.id
    """
    TMPDIR=\$PWD methylfill_qc.py \\
        ${quoted(inputs)} \\
        ${stagedWords(options, option_files)} \\
        --output ${quoted(prefix)} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${quoted(prefix)}
    touch ${quoted(prefix)}/samples.tsv
    printf 'kind\\tcells\\nsporadic\\t1\\nblock\\t1\\nunshared\\t1\\n' > ${quoted(prefix)}/gaps.tsv
    """
}
