from methylfill.stages.filling_stage import filling_stage

STAGE = filling_stage(
    name="morel",
    summary="Fill CpGs that a whole platform lacks, after any sporadic gaps.",
    order=12,
    kinds=2,
    defaults={"method": "morel-rf"},
    example='methylfill.morel(["450k.tsv", "epic.tsv"], trees=200).betas',
)
