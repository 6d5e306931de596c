// From data files to filled matrices, clock scores and reports. It reads no params, so any pipeline can include it.

include { moduleInput                 } from '../modules/command_line'
include { METHYLFILL_ANNOTATION_FETCH } from '../modules/local/annotation_fetch'
include { METHYLFILL_RUN              } from '../modules/local/run'
include { RUN_STAGES                  } from '../subworkflows/local/run_stages'
include { optionWords ; typedSettings } from '../subworkflows/local/parameters'

workflow METHYLFILL {
    take:
    ch_cohorts // [meta, data files, a map that may hold the cohort's own `samples` sheet]
    options    // a map with any of the parameters in nextflow_schema.json

    main:
    def settings = typedSettings(options)
    checkSharding(settings)

    if (needsFetch(settings)) {
        def source = optionWords(settings.subMap('genome', 'islands', 'target', 'mirror', 'offline'), ['genome_options'])
        METHYLFILL_ANNOTATION_FETCH(channel.value(moduleInput([id: 'annotation'], settings.platforms.tokenize(', '), source)))
        ch_prepared = METHYLFILL_ANNOTATION_FETCH.out.folder.map { _meta, folder -> [annotation_dir: folder] }
    }
    else {
        ch_prepared = channel.value([:])
    }
    ch_jobs = ch_cohorts.combine(ch_prepared).map { meta, inputs, own, prepared ->
        [meta, inputs, settings + own + prepared + [offline: true, mirror: null]]
    }

    if (settings.one_task) {
        def groups = ['read_options', 'genome_options', 'filter_options', 'fill_options', 'clock_options', 'run_options']
        results = METHYLFILL_RUN(ch_jobs.map { meta, inputs, own -> moduleInput(meta, inputs, optionWords(own, groups)) })
    }
    else {
        results = RUN_STAGES(ch_jobs, settings)
    }

    emit:
    matrix  = results.matrix  // [meta, h5ad]
    table   = results.table   // [meta, tsv.gz], unless `tsv` is false
    scores  = results.scores  // [meta, tsv]
    ages    = results.ages    // [meta, tsv files], where the sample sheet has ages
    tables  = results.tables  // [meta, QC tables]
    html    = results.html    // [meta, report]
    summary = results.summary // [meta, tsv]
    multiqc = results.multiqc // [meta, MultiQC custom content]
}

// A mirror in a folder is no use of the network.
def needsFetch(settings) {
    return !settings.annotation && !settings.annotation_dir && (!settings.offline || settings.mirror instanceof Path)
}

def checkSharding(settings) {
    if (settings.shards > 1 && settings.one_task) {
        error('--shards spreads a cohort over many tasks, and --one_task keeps it in one. Choose one of them.')
    }
    def other = [settings.method, settings.sporadic_method].find { method -> method && method != 'boost' }
    if (settings.shards > 1 && other) {
        error("--shards works only with the method boost, and ${other} was chosen. Leave out one of them.")
    }
}
