// A pipeline of another's, made of the modules that methylfill's own does not call.

include { moduleInput                } from '../../modules/command_line'
include { METHYLFILL_IMPORT          } from '../../modules/local/import'
include { METHYLFILL_ANNOTATE        } from '../../modules/local/annotate'
include { METHYLFILL_QC              } from '../../modules/local/qc'
include { METHYLFILL_CLOCKS          } from '../../modules/local/clocks'
include { METHYLFILL_REPORT          } from '../../modules/local/report'
include { METHYLFILL_REFERENCE_BUILD } from '../../modules/local/reference_build'
include { METHYLFILL_EVALUATE        } from '../../modules/local/evaluate'
include { METHYLFILL_SIMULATE        } from '../../modules/local/simulate'

def job(ch_inputs, words) {
    return ch_inputs.map { meta, inputs -> moduleInput(meta, inputs, words + ['--offline']) }
}

workflow {
    METHYLFILL_SIMULATE([[id: "Zoë's cohort"], ['--n-samples', '8', '--n-cpgs', '300'], []])
    METHYLFILL_IMPORT(
        METHYLFILL_SIMULATE.out.cohort.map { meta, folder ->
            moduleInput(meta, folder.resolve('betas.tsv'), ['--samples', folder.resolve('samples.tsv'), '--offline'])
        }
    )
    def ch_matrix = METHYLFILL_IMPORT.out.matrix
    METHYLFILL_ANNOTATE(
        ch_matrix.join(METHYLFILL_SIMULATE.out.cohort).map { meta, matrix, folder ->
            moduleInput(meta, matrix, ['--annotation', folder.resolve('annotation.tsv'), '--offline'])
        }
    )
    METHYLFILL_QC(job(ch_matrix, []))
    METHYLFILL_CLOCKS(job(ch_matrix, ['--clocks', 'hannum']))
    METHYLFILL_REPORT(
        ch_matrix.join(METHYLFILL_CLOCKS.out.scores).map { meta, matrix, scores -> moduleInput(meta, matrix, ['--clock-scores', scores, '--offline']) }
    )
    METHYLFILL_REFERENCE_BUILD(job(ch_matrix, []))
    METHYLFILL_EVALUATE(job(ch_matrix, ['--methods', 'mean']))

    [
        annotation: METHYLFILL_ANNOTATE.out.annotation,
        tables: METHYLFILL_QC.out.tables,
        ages: METHYLFILL_CLOCKS.out.ages,
        html: METHYLFILL_REPORT.out.html,
        multiqc: METHYLFILL_REPORT.out.multiqc,
        panel: METHYLFILL_REFERENCE_BUILD.out.panel,
        ranking: METHYLFILL_EVALUATE.out.ranking,
    ].each { name, ch_files ->
        ch_files.view { _meta, paths -> "Emitted ${name}: ${(paths instanceof List ? paths : [paths]).collect { path -> path.name }.sort().join('/')}" }
    }
}
