#!/usr/bin/env nextflow

// methylfill: fill missing DNA-methylation values and score epigenetic clocks. See docs/usage.md, or run with --help.

include { METHYLFILL                                   } from './workflows/methylfill'
include { MULTIQC                                      } from './modules/local/multiqc'
include { readCohorts ; refuseOverwrite                } from './subworkflows/local/cohorts'
include { gatheredScores ; multiqcSection ; writeText  } from './subworkflows/local/outcome'
include { reportStatus ; saveParameters ; versionsYaml } from './subworkflows/local/outcome'
include { checkCommandLine ; helpText ; typedSettings  } from './subworkflows/local/parameters'

workflow {
    if (params.help.toString() != 'false') {
        println(helpText())
    }
    else {
        checkCommandLine(params, args)
        PIPELINE(typedSettings(params))
    }
}

workflow PIPELINE {
    take:
    settings

    main:
    def cohorts = readCohorts(settings.input)
    refuseOverwrite(cohorts, settings)

    // One sample sheet may describe the samples of all the cohorts.
    def shared_sheet = cohorts.size() > 1 && settings.samples ? [ignore_extra_samples: true] : [:]
    METHYLFILL(channel.fromList(cohorts).map { meta, inputs, own -> [meta, inputs, own ?: shared_sheet] }, settings)

    def outdir = file(settings.outdir, glob: false)
    METHYLFILL.out.scores
        .toList()
        .filter { tables -> tables && cohorts.size() > 1 }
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

    def completed = [:].asSynchronized()
    METHYLFILL.out.html
        .join(settings.tsv ? METHYLFILL.out.table : METHYLFILL.out.matrix)
        .join(METHYLFILL.out.ages, remainder: true)
        .filter { outputs -> outputs[1] }
        .subscribe { meta, _html, _values, ages ->
            completed[meta.id] = (settings.tsv ? [] : ['betas.tsv.gz']) + (ages ? [] : ['age_acceleration.tsv', 'age_accuracy.tsv'])
        }
    reportStatus(cohorts.collect { cohort -> cohort[0] }, completed, settings)
    saveParameters(settings)
}
