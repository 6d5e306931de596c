// Pass each matrix through the filling stages that its meta.stages names.

include { moduleInput         } from '../../../modules/command_line'
include { METHYLFILL_SPORADIC } from '../../../modules/local/sporadic'
include { METHYLFILL_MOREL    } from '../../../modules/local/morel'
include { METHYLFILL_OSMI     } from '../../../modules/local/osmi'

workflow FILL_GAPS {
    take:
    ch_matrix // [meta, h5ad]
    ch_words  // [meta, command-line words]

    main:
    METHYLFILL_SPORADIC(entering('sporadic', ch_matrix, ch_words))
    ch_after_sporadic = METHYLFILL_SPORADIC.out.matrix.mix(skipping('sporadic', ch_matrix))

    METHYLFILL_MOREL(entering('morel', ch_after_sporadic, ch_words))
    ch_after_morel = METHYLFILL_MOREL.out.matrix.mix(skipping('morel', ch_after_sporadic))

    METHYLFILL_OSMI(entering('osmi', ch_after_morel, ch_words))

    emit:
    METHYLFILL_OSMI.out.matrix.mix(skipping('osmi', ch_after_morel))
}

def entering(stage, ch_matrix, ch_words) {
    return ch_matrix
        .filter { meta, _matrix -> stage in meta.stages }
        .join(ch_words)
        .map { meta, matrix, words -> moduleInput(meta, matrix, words) }
}

def skipping(stage, ch_matrix) {
    return ch_matrix.filter { meta, _matrix -> !(stage in meta.stages) }
}
