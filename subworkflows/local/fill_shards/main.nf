// Fill each matrix in many tasks: fit once, fill shard by shard, and gather.

include { moduleInput             } from '../../../modules/command_line'
include { METHYLFILL_SHARD_SPLIT  } from '../../../modules/local/shard_split'
include { METHYLFILL_SHARD_FILL   } from '../../../modules/local/shard_fill'
include { METHYLFILL_SHARD_GATHER } from '../../../modules/local/shard_gather'

workflow FILL_SHARDS {
    take:
    ch_matrix // [meta, h5ad]
    ch_words  // [meta, command-line words]
    count     // the most shards to cut a matrix into

    main:
    ch_jobs = ch_matrix.join(ch_words)
    METHYLFILL_SHARD_SPLIT(ch_jobs.map { meta, matrix, words -> moduleInput(meta, matrix, words + ['--shards', count.toString()]) })

    ch_split = METHYLFILL_SHARD_SPLIT.out.shards.join(METHYLFILL_SHARD_SPLIT.out.model)
    METHYLFILL_SHARD_FILL(ch_split.flatMap { meta, shards, model -> shards.collect { shard -> [meta, shard, model] } })

    ch_parts = METHYLFILL_SHARD_FILL.out.part.toList().flatMap { pairs ->
        pairs.groupBy { pair -> pair[0] }.collect { meta, own -> [meta, own.collect { pair -> pair[1] }.sort { part -> part.name }] }
    }
    // A cohort that lost a shard has failed already.
    METHYLFILL_SHARD_GATHER(
        ch_jobs
            .join(ch_split)
            .join(ch_parts)
            .filter { _meta, _matrix, _words, shards, _model, parts -> parts.size() == shards.size() }
            .map { meta, matrix, words, _shards, model, parts -> moduleInput(meta, matrix, words) + [[model] + parts] }
    )

    emit:
    METHYLFILL_SHARD_GATHER.out.matrix
}
