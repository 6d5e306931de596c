from methylfill.stages.filling_stage import filling_stage, settings_of_others

STAGE = filling_stage(
    name="osmi",
    summary="Fill the gaps still open, from each sample's neighbouring CpGs.",
    order=13,
    kinds=3,
    defaults={"method": "osmi"},
    rare=settings_of_others(("osmi", "osmi-island")),
    example='methylfill.osmi("one_sample.csv", target="epic").betas',
)
