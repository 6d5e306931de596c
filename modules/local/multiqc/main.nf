process MULTIQC {
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    path content, stageAs: 'content?/*'
    path config, stageAs: 'multiqc_config.yml'

    output:
    path 'multiqc_report.html', emit: report
    path 'multiqc_data', emit: data
    // Not sent to the `versions` topic, which would then wait for a task that waits for it.
    // The version is read from the log, since `multiqc --version` would take half as long as the report.
    tuple val("${task.process}"), val('multiqc'), eval("sed -n 's/.*This is MultiQC v//p' multiqc_data/multiqc.log"), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    """
    POLARS_MAX_THREADS=${task.cpus} OPENBLAS_NUM_THREADS=1 multiqc \\
        --no-version-check \\
        --no-ai \\
        --config multiqc_config.yml \\
        ${args} \\
        content*
    """

    stub:
    """
    mkdir multiqc_data
    touch multiqc_report.html multiqc_data/multiqc.log
    """
}
