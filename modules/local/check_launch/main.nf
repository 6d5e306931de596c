process METHYLFILL_CHECK_LAUNCH {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: 'methylfill.localhost/methylfill:0.2.0'}"

    input:
    tuple val(meta), val(launch), path(samplesheet, stageAs: 'sheet/*')

    output:
    tuple val(meta), path('plan.json'), emit: plan

    when:
    task.ext.when == null || task.ext.when

    // It has no stub: the cohorts of a -stub run come from it too.
    script:
    """
    TMPDIR=\$PWD POLARS_MAX_THREADS=${task.cpus} methylfill_check_launch.py ${samplesheet ? 'sheet/*' : ''} > plan.json <<'LAUNCH'
    ${launch}
    LAUNCH
    """
}
