// Fill every gap of each cohort: in one task, in a task for each kind of gap, or in shards.
// A task is given only the options of its stage, so that -resume repeats only what a changed option affects.

include { moduleInput               } from '../../../modules/command_line'
include { METHYLFILL_IMPUTE         } from '../../../modules/local/impute'
include { METHYLFILL_IMPORT         } from '../../../modules/local/import'
include { METHYLFILL_SPORADIC       } from '../../../modules/local/sporadic'
include { METHYLFILL_MOREL          } from '../../../modules/local/morel'
include { METHYLFILL_OSMI           } from '../../../modules/local/osmi'
include { METHYLFILL_SHARD_SPLIT    } from '../../../modules/local/shard_split'
include { METHYLFILL_SHARD_FILL     } from '../../../modules/local/shard_fill'
include { METHYLFILL_SHARD_GATHER   } from '../../../modules/local/shard_gather'
include { afterLoading ; stageWords } from '../parameters'

workflow FILL_GAPS {
    take:
    ch_jobs // [meta, data files, the cohort's settings]
    settings

    main:
    if (settings.task_per_kind) {
        METHYLFILL_SPORADIC(firstTask('sporadic', ch_jobs))
        METHYLFILL_MOREL(laterTask('morel', METHYLFILL_SPORADIC.out.matrix, ch_jobs))
        METHYLFILL_OSMI(laterTask('osmi', METHYLFILL_MOREL.out.matrix, ch_jobs))
        ch_filled = METHYLFILL_OSMI.out.matrix
    }
    else if (settings.shards.toString() != '1') {
        METHYLFILL_IMPORT(firstTask('import', ch_jobs))
        METHYLFILL_SHARD_SPLIT(laterTask('shard split', METHYLFILL_IMPORT.out.matrix, ch_jobs))
        ch_split = METHYLFILL_SHARD_SPLIT.out.shards.join(METHYLFILL_SHARD_SPLIT.out.model)
        METHYLFILL_SHARD_FILL(ch_split.flatMap { meta, shards, model -> shards.collect { shard -> [meta, shard, model] } })

        ch_parts = METHYLFILL_SHARD_FILL.out.part.toList().flatMap { pairs ->
            pairs.groupBy { pair -> pair[0] }.collect { meta, own -> [meta, own.collect { pair -> pair[1] }.sort { part -> part.name }] }
        }
        // A cohort that lost a shard has failed already.
        ch_complete = ch_split
            .join(ch_parts)
            .filter { _meta, shards, _model, parts -> parts.size() == shards.size() }
            .map { meta, _shards, model, parts -> [meta, [model] + parts] }
        METHYLFILL_SHARD_GATHER(laterTask('shard gather', METHYLFILL_IMPORT.out.matrix, ch_jobs).join(ch_complete))
        ch_filled = METHYLFILL_SHARD_GATHER.out.matrix
    }
    else {
        METHYLFILL_IMPUTE(firstTask('impute', ch_jobs))
        ch_filled = METHYLFILL_IMPUTE.out.matrix
    }

    emit:
    ch_filled // [meta, h5ad]
}

def firstTask(stage, ch_jobs) {
    return ch_jobs.map { meta, inputs, own -> moduleInput(meta, inputs, stageWords(stage, own)) }
}

def laterTask(stage, ch_matrix, ch_jobs) {
    return ch_matrix.join(ch_jobs).map { meta, matrix, _inputs, own -> moduleInput(meta, matrix, stageWords(stage, afterLoading(own))) }
}
