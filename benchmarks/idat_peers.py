"""Scripts that import the folder `idats` with each Python peer. Each is given the manifest, and so downloads none."""

# Its nearest to sesame's default: noob with dye correction, and no detection.
MEPYLOME = """
import numpy as np
from mepylome import Manifest, MethylData, RawData
manifest = Manifest(raw_path="manifest.csv", proc_path="mepylome.csv")
np.save("out-mepylome.npy", MethylData(RawData("idats", manifest=manifest), prep="noob").betas.to_numpy())
"""
# Only its batch correction needs inmoose, which has to be compiled.
PYLLUMINATOR = """
import sys, unittest.mock
sys.modules["inmoose"] = sys.modules["inmoose.pycombat"] = unittest.mock.Mock()
import pandas as pd
from pylluminator.annotations import Annotations, ArrayType
from pylluminator.samples import read_samples
annotation = object.__new__(Annotations)
annotation.array_type = ArrayType.HUMAN_EPIC
kinds = dict.fromkeys(("type", "probe_type", "channel"), "category")
annotation.probe_infos = pd.read_csv("probe_infos.csv", index_col="illumina_id", dtype=kinds).assign(mask_info="")
samples = read_samples("idats", sample_sheet_df=pd.read_csv("sheet.csv", dtype=str), annotation=annotation)
samples.infer_type1_channel()
samples.dye_bias_correction_nl()
samples.poobah(use_negative_controls=False)
samples.noob_background_correction(apply_mask=False, use_negative_controls=False)
samples.calculate_betas()
samples.get_betas().reset_index(["type", "channel", "probe_type"], drop=True).to_parquet("out-pylluminator.parquet")
"""
METHYLPREP = """
import methylprep
methylprep.run_pipeline(
    "idats", array_type="epic", manifest_filepath="manifest.csv", sample_sheet_filepath="methylprep.csv", betas=True,
    poobah=True, quality_mask=False, save_control=False, meta_data_frame=False,
)
"""
