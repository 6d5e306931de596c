// What `methylfill run` does, with a task for each stage. A stage is given only the options that it uses,
// so that -resume repeats only what a changed option affects.

include { moduleInput         } from '../../../modules/command_line'
include { METHYLFILL_IMPORT   } from '../../../modules/local/import'
include { METHYLFILL_ANNOTATE } from '../../../modules/local/annotate'
include { METHYLFILL_QC       } from '../../../modules/local/qc'
include { METHYLFILL_CLOCKS   } from '../../../modules/local/clocks'
include { METHYLFILL_REPORT   } from '../../../modules/local/report'
include { METHYLFILL_EXPORT   } from '../../../modules/local/export'
include { FILL_GAPS           } from '../fill_gaps'
include { FILL_SHARDS         } from '../fill_shards'
include { optionWords         } from '../parameters'

workflow RUN_STAGES {
    take:
    ch_cohorts // [meta, data files, the cohort's settings]
    settings

    main:
    METHYLFILL_IMPORT(ch_cohorts.map { meta, inputs, own -> moduleInput(meta, inputs, optionWords(own, ['read_options', 'genome_options'])) })
    ch_imported = METHYLFILL_IMPORT.out.matrix

    // Import has added the target's CpGs, and dropped the sites that are no probe.
    ch_genome = ch_cohorts.map { meta, _inputs, own -> [meta, optionWords(own + [target: null, probes_only: null], ['genome_options'])] }
    METHYLFILL_ANNOTATE(ch_imported.join(ch_genome).map { meta, matrix, words -> moduleInput(meta, matrix, words) })

    ch_annotated = ch_imported.join(METHYLFILL_ANNOTATE.out.annotation).map { meta, matrix, table ->
        def placing = [annotation: table, genome: settings.genome, offline: true]
        [meta, matrix, optionWords(placing, ['genome_options']) + optionWords(settings, ['filter_options'])]
    }
    METHYLFILL_QC(ch_annotated.map { meta, matrix, words -> moduleInput(meta, matrix, words) })

    // The method is always named: on their own, `morel` and `osmi` default to the published methods.
    def filling = ['--method', settings.method] + optionWords(settings + [method: null], ['fill_options'])
    ch_planned = ch_annotated.join(METHYLFILL_QC.out.tables).map { meta, matrix, words, tables ->
        def named = tables.collectEntries { table -> [table.name, table] }
        // QC's sheet names each sample's group. It also lists the samples that a filter drops.
        def groups = ['--samples', named['samples.tsv'], '--ignore-extra-samples']
        [meta + [stages: stagesWithGaps(named['gaps.tsv'])], matrix, words + groups + filling]
    }
    ch_matrix = ch_planned.map { meta, matrix, _words -> [meta, matrix] }
    ch_words = ch_planned.map { meta, _matrix, words -> [meta, words] }
    if (settings.shards > 1) {
        ch_staged = FILL_SHARDS(ch_matrix, ch_words, settings.shards)
    }
    else {
        ch_staged = FILL_GAPS(ch_matrix, ch_words)
    }
    ch_filled = ch_staged.map { meta, matrix -> [meta.findAll { entry -> entry.key != 'stages' }, matrix] }

    // Clocks fill those of their CpGs that the matrix lacks, which the annotation table lacks too.
    METHYLFILL_CLOCKS(
        ch_filled.join(ch_genome).map { meta, matrix, words -> moduleInput(meta, matrix, words + filling + optionWords(settings, ['clock_options'])) }
    )
    METHYLFILL_REPORT(
        ch_filled.join(METHYLFILL_CLOCKS.out.scores).map { meta, matrix, scores -> moduleInput(meta, matrix, ['--clock-scores', scores, '--offline']) }
    )
    METHYLFILL_EXPORT(ch_filled.filter { _cohort -> settings.tsv }.map { meta, matrix -> moduleInput(meta, matrix, ['--offline']) })

    emit:
    matrix  = ch_filled
    table   = METHYLFILL_EXPORT.out.table
    scores  = METHYLFILL_CLOCKS.out.scores
    ages    = METHYLFILL_CLOCKS.out.ages
    tables  = METHYLFILL_QC.out.tables
    html    = METHYLFILL_REPORT.out.html
    summary = METHYLFILL_REPORT.out.summary
    multiqc = METHYLFILL_REPORT.out.multiqc
}

// A matrix with no gaps still needs one stage, to filter it and to record where its values came from.
def stagesWithGaps(gaps_table) {
    def cells = gaps_table.splitCsv(header: true, sep: '\t').collectEntries { row -> [row.kind, row.cells.toLong()] }
    def stages = [sporadic: 'sporadic', block: 'morel', unshared: 'osmi'].findResults { kind, stage -> cells[kind] ? stage : null }
    return stages ?: ['sporadic']
}
