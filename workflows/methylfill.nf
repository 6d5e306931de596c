// From data files to filled matrices, clock scores and reports. It reads no params, so any pipeline can include it.

include { moduleInput                                } from '../modules/command_line'
include { METHYLFILL_ANNOTATION_FETCH                } from '../modules/local/annotation_fetch'
include { METHYLFILL_RUN                             } from '../modules/local/run'
include { FILL_GAPS                                  } from '../subworkflows/local/fill_gaps'
include { afterLoading ; stageWords ; typedSettings  } from '../subworkflows/local/parameters'

workflow METHYLFILL {
    take:
    ch_cohorts // [meta, data files, a map that may hold the cohort's own `samples` sheet]
    options    // a map with any of the parameters in nextflow_schema.json

    main:
    def settings = typedSettings(options)
    // A mirror in a folder is no use of the network, so each task reads from it just what it needs.
    def folder_mirror = settings.mirror instanceof Path ? settings.mirror : null

    if (!settings.annotation && !settings.annotation_dir && !settings.offline && !folder_mirror) {
        def words = stageWords('annotation fetch', settings.subMap('genome', 'islands', 'target', 'mirror'))
        def job = moduleInput([id: 'annotation'], settings.platforms.tokenize(', '), words)
        METHYLFILL_ANNOTATION_FETCH(ch_cohorts.take(1).map { _cohort -> job.take(3) + [job[3] + certificates()] })
        ch_prepared = METHYLFILL_ANNOTATION_FETCH.out.folder.map { _meta, folder -> [annotation_dir: folder, mirror: null] }
    }
    else {
        ch_prepared = channel.value([mirror: folder_mirror])
    }
    ch_jobs = ch_cohorts.combine(ch_prepared).map { meta, inputs, own, prepared ->
        [meta, inputs, settings + own + prepared + [offline: true]]
    }

    // `run` does not fill a filled matrix again, so -resume repeats no filling for a change that comes after it.
    if (settings.one_task) {
        ch_ready = ch_jobs
    }
    else {
        ch_ready = FILL_GAPS(ch_jobs, settings).join(ch_jobs).map { meta, matrix, _inputs, own -> [meta, matrix, afterLoading(own)] }
    }
    METHYLFILL_RUN(ch_ready.map { meta, inputs, own -> moduleInput(meta, inputs, stageWords('run', own)) })

    emit:
    // Each is [meta, files]. `make forms` writes this list.
    matrix           = METHYLFILL_RUN.out.matrix
    table            = METHYLFILL_RUN.out.table
    cells            = METHYLFILL_RUN.out.cells
    cpg_tests        = METHYLFILL_RUN.out.cpg_tests
    scores           = METHYLFILL_RUN.out.scores
    age_acceleration = METHYLFILL_RUN.out.age_acceleration
    age_accuracy     = METHYLFILL_RUN.out.age_accuracy
    change           = METHYLFILL_RUN.out.change
    mean_change      = METHYLFILL_RUN.out.mean_change
    sheet            = METHYLFILL_RUN.out.sheet
    gap_kinds        = METHYLFILL_RUN.out.gap_kinds
    sample_qc        = METHYLFILL_RUN.out.sample_qc
    cpg_qc           = METHYLFILL_RUN.out.cpg_qc
    groups           = METHYLFILL_RUN.out.groups
    overlap          = METHYLFILL_RUN.out.overlap
    densities        = METHYLFILL_RUN.out.densities
    associations     = METHYLFILL_RUN.out.associations
    warnings         = METHYLFILL_RUN.out.warnings
    platform_shift   = METHYLFILL_RUN.out.platform_shift
    identity         = METHYLFILL_RUN.out.identity
    saved_offsets    = METHYLFILL_RUN.out.saved_offsets
    html             = METHYLFILL_RUN.out.html
    summary          = METHYLFILL_RUN.out.summary
    multiqc          = METHYLFILL_RUN.out.multiqc
    marks            = METHYLFILL_RUN.out.marks
    file_list        = METHYLFILL_RUN.out.file_list
    ages             = METHYLFILL_RUN.out.ages
    tables           = METHYLFILL_RUN.out.tables
}

// The bundle of trusted certificates that the environment names, in a list. A container could not see it otherwise.
def certificates() {
    def named = ['REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'SSL_CERT_FILE'].findResults { name -> System.getenv(name) ?: null }
    return named.collect { name -> file(name, glob: false) }.findAll { path -> path.exists() }.take(1)
}
