from methylfill.stages.filling_stage import filling_stage

STAGE = filling_stage(
    name="sporadic",
    summary="Fill gaps at CpGs that the sample's own platform has.",
    order=11,
    kinds=1,
    example='methylfill.sporadic("betas.tsv", method="knn").betas',
)
