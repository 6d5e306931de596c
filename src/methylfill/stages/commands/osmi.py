from methylfill.stages.filling_stage import filling_stage

STAGE = filling_stage(
    name="osmi",
    summary="Fill the gaps still open, from each sample's neighbouring CpGs.",
    order=13,
    kinds=3,
    defaults={"method": "osmi"},
    example='methylfill.osmi("one_sample.csv", target="epic").betas',
)
