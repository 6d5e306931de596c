#!/usr/bin/env nextflow

// methylfill: fill missing DNA-methylation values and score epigenetic clocks. See docs/usage.md, or run with --help.

include { METHYLFILL                                   } from './workflows/methylfill'
include { MULTIQC                                      } from './modules/local/multiqc'
include { READ_COHORTS                                 } from './subworkflows/local/cohorts'
include { gatheredScores ; multiqcSection ; writeText  } from './subworkflows/local/outcome'
include { reportStatus ; saveParameters ; versionsYaml } from './subworkflows/local/outcome'
include { checkCommandLine ; helpText ; typedSettings  } from './subworkflows/local/parameters'

workflow {
    if (params.help.toString() != 'false') {
        println(helpText())
    }
    else {
        checkCommandLine(params, args)
        def settings = typedSettings(params)
        PIPELINE(settings, params.keySet().findAll { name -> !settings.containsKey(name) }.sort())
    }
}

workflow PIPELINE {
    take:
    settings
    unknown // the names of any other parameters

    main:
    ch_cohorts = READ_COHORTS(settings, unknown)
    METHYLFILL(ch_cohorts, settings)

    def outdir = file(settings.outdir, glob: false)
    METHYLFILL.out.scores
        .filter { meta, _table -> meta.folder }
        .toList()
        .filter { tables -> tables }
        .subscribe { tables -> writeText(outdir.resolve('clocks.tsv'), gatheredScores(tables)) }

    ch_versions = channel.topic('versions')
    ch_versions_file = ch_versions
        .toList()
        .filter { versions -> versions }
        .map { versions -> versionsYaml(versions) }
        .collectFile(name: 'software_mqc_versions.yml', sort: false)
    ch_content = METHYLFILL.out.multiqc
        .filter { _cohort -> settings.multiqc }
        .flatMap { meta, content -> content.collect { path -> multiqcSection(meta, path) } }
        .collectFile(sort: false)
        .toSortedList { left, right -> left.name <=> right.name }
        .filter { content -> content }
    MULTIQC(ch_content.combine(ch_versions_file), file("${projectDir}/assets/multiqc_config.yml", glob: false))
    ch_versions
        .mix(MULTIQC.out.versions)
        .toList()
        .filter { versions -> versions }
        .subscribe { versions -> writeText(outdir.resolve('pipeline_info/software_mqc_versions.yml'), versionsYaml(versions)) }

    reportStatus(ch_cohorts, METHYLFILL.out.html, settings)
    saveParameters(settings)
}
