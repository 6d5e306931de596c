from methylfill.filling.registry import METHODS
from methylfill.stages.filling_stage import filling_stage, settings_of_others

STAGE = filling_stage(
    name="morel",
    summary="Fill CpGs that a whole platform lacks, after any sporadic gaps.",
    order=12,
    kinds=2,
    defaults={"method": "morel-rf"},
    rare=settings_of_others([name for name in METHODS if name.startswith("morel")]),
    example='methylfill.morel(["450k.tsv", "epic.tsv"], trees=200).betas',
)
