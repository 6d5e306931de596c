"""Repeat the experiments of the OSMI and MOREL papers on real cohorts, and rewrite the tables of docs/accuracy.md.

python benchmarks/accuracy.py [--data FOLDER] [--scoreboard FILE] [--only scoreboard,blocks]
"""

import importlib.util
import re
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer

from methylfill.annotation.annotate import annotate
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.results import Evaluation
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.scoring.ages import age_tables
from methylfill.scoring.options import ClockOptions
from methylfill.stages.evaluating import evaluate_methods
from methylfill.stages.filling import fill_gaps
from methylfill.stages.load import load
from methylfill.stages.scoring import score_dataset

ROOT = Path(__file__).resolve().parent.parent
MOREL = "morel-rf,morel-svr,morel-knn,morel-dnn"
COMPARED = "knn,em,buck,softimpute,svd,iterative,mf,missforest,methylimp"  # The rest of the MOREL paper's figure 2.
CLOCKS = "horvath2013,horvath2018,hannum,phenoage"
TABLES = (
    *("scoreboard", "atlas", "blocks", "tiers", "components", "differential", "platform", "clock_shifts", "ages"),
    *("one_sample", "distance", "density", "grid", "scattered_clocks", "reliability"),
)


def markdown(header: Sequence[str], rows: Iterable[Sequence[Any]], decimals: int = 4) -> str:
    def cell(value: Any) -> str:
        return "–" if value is None else f"{value:.{decimals}f}" if isinstance(value, float) else str(value)

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *rows])


def by_method(table: pl.DataFrame, column: str, value: str, decimals: int = 4) -> str:
    """A row per method, in order of appearance, and a column for each value of `column`."""
    name = pl.col("method")
    quoted = pl.when(name.str.contains(" ")).then(name).otherwise("`" + name + "`")
    wide = table.with_columns(quoted).pivot(column, index="method", values=value)
    return markdown(["Method", *wide.columns[1:]], wide.rows(), decimals)


def run(dataset: Dataset, filling: FillOptions | None = None, /, **options: Any) -> Evaluation:
    result = evaluate_methods(dataset, EvaluateOptions(max_cells=10**7, **options), filling or FillOptions())
    for method, note in result.ranking.filter(pl.col("rank").is_null()).select("method", "note").unique().rows():
        if "does not fill" not in note:
            sys.exit(f"{method}: {note}")
    return result


class Experiments:
    """Each of TABLES is the method of its name."""

    def __init__(self, data: Path, scoreboard: Path, scratch: Path) -> None:
        self._data, self._scoreboard, self._scratch = data, scoreboard, scratch

    @cached_property
    def _sites(self) -> pl.DataFrame:
        strands = pl.read_parquet(self._data / "cohorts/blood_mean_450k.parquet", columns=["probe_id", "strand"])
        return pl.read_parquet(self._data / "annotation/human_hg38.parquet").join(strands, "probe_id", "left")

    def _cohort(self, name: str, samples: int | None = None, *, gaps: bool = False) -> Dataset:
        table = pl.read_parquet(self._data / f"cohorts/{name}.parquet").drop("strand", strict=False)
        sheet = pl.DataFrame({"sample_id": table.drop("probe_id").columns})
        if name == "blood":  # A technical replicate would give its twin away.
            sheet = (
                pl.read_csv(self._data / "cohorts/blood.samples.csv").filter(rep=1).select("sample_id", "age", "sex")
            )
        sheet = sheet[:samples]
        table = table.select("probe_id", *sheet["sample_id"]).fill_nan(None)
        table = table if gaps else table.drop_nulls()
        sites = self._sites.select("probe_id", "chrom", "pos", "strand", "island", "relation")
        cpgs = table.select("probe_id").join(sites, "probe_id", "left", maintain_order="left")
        return Dataset(np.ascontiguousarray(table.drop("probe_id").to_numpy().T, np.float32), sheet, cpgs)

    @cached_property
    def _epicv2(self) -> Path:
        self._sites.filter("on_epicv2").select("probe_id").write_csv(self._scratch / "epicv2.csv")
        return self._scratch / "epicv2.csv"

    @cached_property
    def _board(self) -> Any:
        spec = importlib.util.spec_from_file_location("scoreboard", self._scoreboard)
        assert spec
        assert spec.loader
        board = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        sys.dont_write_bytecode = True
        spec.loader.exec_module(board)
        return board

    def atlas(self) -> str:
        board, rows = self._board, []
        sites, mirror = board.annotation(), str(self._data / "annotation")
        for name in (*board.COHORTS, "placenta"):
            scores = []
            for case in islice(board.cases([self._data / f"cohorts/{name}.parquet"], sites), board.SINGLE_SAMPLES):
                board.write_inputs(case, sites, self._scratch / "lone")
                scores.append([_score_case(case, self._scratch / "lone", each, mirror) for each in ("blood", "atlas")])
            blood, atlas = (pl.DataFrame(each).mean().row(0, named=True) for each in zip(*scores, strict=True))
            rows.append([f"`{name}`", blood["ours"], atlas["ours"], f"{atlas['coverage']:.1%}"])
        return markdown(["Cohort", "Blood alone", "Whole atlas", "In 90% interval"], rows)

    def scoreboard(self) -> str:
        board = self._board
        sites = board.annotation()
        cohorts = [self._data / f"cohorts/{name}.parquet" for name in board.COHORTS]
        rows = []
        for number, case in enumerate([*board.cases(cohorts, sites), board.wgbs_case()]):
            board.write_inputs(case, sites, self._scratch / str(number))
            rows.append(_score_case(case, self._scratch / str(number), "atlas", str(self._data / "annotation")))

        key = ["scenario", "cohort"]
        peers = pl.read_csv(self._scoreboard.with_name("peers.tsv"), separator="\t", comment_prefix="#")
        best = peers.filter(pl.col("method") != "target").sort("error", maintain_order=True).unique(key, keep="first")
        table = pl.DataFrame(rows).group_by(key, maintain_order=True).mean().join(best, key, maintain_order="left")
        return markdown(
            ["Gaps", "Cohort", "Error", "Best peer", "Its error", "Ratio", "In 90% interval", "Own estimate", "Off by"],
            (
                [
                    *(row[name] for name in (*key, "ours", "method", "error")),
                    f"{row['ours'] / row['error']:.2f}",
                    f"{row['coverage']:.1%}",
                    row["estimate"],
                    f"{row['estimate'] / row['ours'] - 1:+.1%}",
                ]
                for row in table.sort("scenario", maintain_order=True).to_dicts()
            ),
        )

    @cached_property
    def _blocks(self) -> dict[str, Evaluation]:
        methods = f"boost,{MOREL},{COMPARED}"
        return {name: run(self._cohort(name, 30), protocols="blocks", methods=methods) for name in ("blood", "glioma")}

    def _of_blocks(self, table: str) -> pl.DataFrame:
        tables: dict[str, pl.DataFrame] = {name: getattr(result, table) for name, result in self._blocks.items()}
        return pl.concat(rows.with_columns(cohort=pl.lit(name)) for name, rows in tables.items())

    def blocks(self) -> str:
        ranking = self._of_blocks("ranking").with_columns(
            column=pl.format("{} {}", "cohort", pl.col("setting").str.strip_suffix(" of CpGs"))
        )
        return by_method(ranking.sort(pl.col("mae").mean().over("method"), maintain_order=True), "column", "mae")

    def tiers(self) -> str:
        rows = self._of_blocks("breakdown").filter(by="tier", setting="50% of CpGs")
        rows = rows.filter(pl.col("method").is_in(["boost", "morel-rf", "CpG mean"]))
        return by_method(rows.with_columns(column=pl.format("{} {}", "cohort", "level")), "column", "mae", 3)

    def components(self) -> str:
        rows = self._blocks["glioma"].components.filter(
            pl.col("method").is_in(["boost", *MOREL.split(","), "CpG mean"]), setting="50% of CpGs"
        )
        paper = rows.filter(among="all samples").select(
            "method", pl.format("{}, as published", "component"), r="r_other_cpgs"
        )
        strict = rows.filter(among="filled samples").select("method", pl.format("{}, strict", "component"), r="r_truth")
        return by_method(pl.concat([paper, strict]), "component", "r", 2)

    def differential(self) -> str:
        liver = self._cohort("liver")
        tumour = pl.col("sample_id").str.starts_with("HCC")
        liver = replace(liver, samples=liver.samples.with_columns(tumour=tumour))
        parts = []
        for where, split in (("random half", None), ("tumours", "tumour")):
            options = {"block_shares": "0.5", "compare_column": "tumour", "split_column": split}
            rows = run(liver, protocols="blocks", methods=f"boost,{MOREL},buck", **options).breakdown
            level = pl.col("level").replace({"no": "other", "yes": "differential"})
            parts.append(rows.filter(by="differential").with_columns(column=f"Hidden in {where}: " + level))
        return by_method(pl.concat(parts), "column", "mae")

    def platform(self) -> str:
        options = {"protocols": "platform", "keep_cpgs": self._epicv2, "methods": f"boost,{MOREL},buck"}
        result = run(self._cohort("colon", 32), **options)
        errors = result.ranking.filter(kind="block").select("method", component=pl.lit("MAE"), value="mae")
        components = result.components.filter(kind="block", among="filled samples")
        both = pl.concat([errors, components.select("method", "component", value="r_other_cpgs")])
        return by_method(both, "component", "value", 3)

    def clock_shifts(self) -> str:
        options = {"protocols": "platform", "keep_cpgs": self._epicv2, "methods": f"boost,{MOREL},constant"}
        shifts = run(self._cohort("blood", gaps=True), FillOptions(fill_value=0), **options).clocks.filter(kind="block")
        return _shift_table(shifts.with_columns(pl.col("method").replace({"constant": "counted as 0"})))

    def ages(self) -> str:
        whole = self._cohort("blood", gaps=True)
        lacking = ~whole.cpgs["probe_id"].is_in(pl.read_csv(self._epicv2)["probe_id"].implode()).to_numpy()
        cut = replace(whole, betas=np.where(lacking, np.float32(np.nan), whole.betas[:, :]))
        tables = []
        for dataset in (cut, whole):
            ages = age_tables(dataset, score_dataset(dataset, ClockOptions(clocks=CLOCKS), FillOptions()).table)
            assert ages
            tables.append(ages.accuracy)
        both = tables[0].join(tables[1], "clock", suffix="_whole", maintain_order="left")
        columns = [f"{measure}_{when}" for measure in ("mae", "r2") for when in ("before", "after", "after_whole")]
        header = [f"{measure} {when}" for measure in ("MAE", "R²") for when in ("before", "after", "complete")]
        return markdown(["Clock", *header], both.select("`" + pl.col("clock") + "`", *columns).rows(), 2)

    @cached_property
    def _profile(self) -> Evaluation:
        return _alone(self._cohort("blood_mean_450k"))

    def one_sample(self) -> str:
        profile = self._cohort("blood_mean_450k")
        islands = profile.take(cpgs=(profile.cpgs["relation"] == "Island").arg_true().to_numpy().astype(np.intp))
        parts = []
        for title, dataset, plain in (("Array", profile, self._profile), ("Islands", islands, _alone(islands))):
            either = run(dataset, FillOptions(ignore_strand=True), protocols="single", methods="osmi").ranking
            either = either.filter(method="osmi").with_columns(method=pl.lit("`osmi --ignore-strand`"))
            errors = pl.concat([plain.ranking, either]).sort("rmse").unpivot(["rmse", "mae"], index="method")
            parts.append(errors.with_columns(variable=f"{title}, " + pl.col("variable").str.to_uppercase()))
        return by_method(pl.concat(parts), "variable", "value")

    def distance(self) -> str:
        rows = self._profile.breakdown.filter(by="distance")
        shares = rows.filter(method="osmi").with_columns(
            method=pl.lit("share of hidden values"), rmse=pl.col("cells") / pl.col("cells").sum()
        )
        return by_method(pl.concat([rows, shares]), "level", "rmse", 3)

    def density(self) -> str:
        ranking = _alone(self._cohort("blood_mean_450k"), "density").ranking
        return by_method(ranking.with_columns(pl.col("setting").str.strip_suffix(" kept")), "setting", "rmse", 3)

    def grid(self) -> str:
        sizes = {"grid_samples": "1,2,5,10,50,100,500", "grid_cpgs": "400,5000"}
        ranking = run(self._cohort("cortex"), protocols="grid", repeats=3, **sizes).ranking
        baseline = pl.col("method").replace({"CpG mean": "Baseline", "sample mean": "Baseline"})
        wide = ranking.with_columns(baseline).pivot("method", index=["cpgs", "samples"], values="rmse")
        methods = ["osmi", "cpg-knn", "methylimp", "boost"]
        rows = wide.sort("cpgs", "samples").select("cpgs", "samples", *methods, "Baseline").rows()
        return markdown(["CpGs", "Samples", *(f"`{name}`" for name in methods), "Baseline"], rows, 3)

    def scattered_clocks(self) -> str:
        cohort = run(self._cohort("blood", gaps=True), protocols="random", methods="boost,cpg-knn,methylimp").clocks
        alone = run(self._cohort("blood_mean_450k"), protocols="single", methods="osmi", repeats=10).clocks
        return _shift_table(pl.concat([cohort, alone.filter(method="osmi")]))

    def reliability(self) -> str:
        blood, rows = self._cohort("blood", gaps=True), []
        for hide in (0.01, 0.1):
            result = run(blood, protocols="random", hide=hide, methods="boost,cpg-knn,methylimp,osmi")
            found = result.reliability_differences.filter(clock="horvath2013", method="osmi")
            for other, *figures in found.select("other_method", "difference", "lower", "upper").rows():
                rows.append([f"{hide:.0%}", f"`osmi` − `{other}`", figures[0], "{:.1f} to {:.1f}".format(*figures[1:])])
        return markdown(["Hidden", "Contrast", "Difference", "95% interval"], rows, 1)


def _alone(profile: Dataset, protocol: str = "single") -> Evaluation:
    """With no reference: the bundled one is a blood profile too, and would all but give the answers away."""
    return run(profile, FillOptions(reference="none"), protocols=protocol, methods="boost,osmi,osmi-island")


def _shift_table(shifts: pl.DataFrame) -> str:
    return by_method(shifts.filter(pl.col("clock").is_in(CLOCKS.split(","))), "clock", "mean_abs_shift", 2)


def _score_case(case: Any, folder: Path, reference: str, mirror: str) -> dict[str, Any]:
    """Fill one masked case as `methylfill impute` does."""
    annotation = folder / "annotation.tsv"
    genome = GenomeOptions(annotation=annotation if annotation.exists() else None, offline=True, mirror=mirror)
    dataset = annotate(load([folder / "betas.tsv"], ReadOptions(), genome), genome)
    filled = fill_gaps(dataset, FillOptions(reference=reference), genome=genome)
    assert filled.error is not None
    assert filled.cpgs["probe_id"].to_list() == list(case.truth.index)
    stage = max(filled.record["stages"].values(), key=lambda stage: stage["gaps"])
    values, reach = filled.betas[:, :].T, stage["interval_multiplier"] * filled.error[:, :].T
    truth = case.truth.to_numpy(np.float32)
    covered = ((values - reach).clip(0, 1) <= truth) & (truth <= (values + reach).clip(0, 1))
    return {
        "scenario": case.scenario,
        "cohort": case.cohort,
        "ours": case.error(case.masked.mask(case.hidden, values), _chromosomes(case, filled)),
        "coverage": covered[case.hidden & np.isfinite(values)].mean(),
        "estimate": stage["check"]["rmse" if len(truth.T) == 1 else "mae"],
    }


def _chromosomes(case: Any, filled: Dataset) -> Any:
    """With these, the scoreboard lets chrY stay empty."""
    return case.truth.iloc[:, :0].assign(chrom=filled.cpgs["chrom"].to_list())


def main(
    data: Annotated[Path, typer.Option(help="Holds cohorts/ and annotation/.")] = ROOT.parent / "shared/data",
    scoreboard: Annotated[Path, typer.Option(help="The script that defines the fixed masks, beside peers.tsv.")] = (
        ROOT.parent / "shared/bench/scoreboard.py"
    ),
    only: Annotated[str, typer.Option(help="The tables to make.")] = ",".join(TABLES),
    page: Annotated[Path, typer.Option(help="The page to rewrite.")] = ROOT / "docs/accuracy.md",
) -> None:
    if unknown := set(only.split(",")) - set(TABLES):
        sys.exit(f"No table is named {unknown.pop()}. Choose from: {', '.join(TABLES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        experiments = Experiments(data, scoreboard, Path(scratch))
        for name in only.split(","):
            table = getattr(experiments, name)()
            print(f"{name}\n{table}\n", flush=True)
            marked = re.compile(rf"(<!-- table: {name} -->\n).*?(<!-- end -->)", re.DOTALL)
            text, found = marked.subn(rf"\1{table}\n\2", page.read_text())
            if found != 1:
                sys.exit(f"{page} must have one marker for the table {name}.")
            page.write_text(text)


if __name__ == "__main__":
    typer.run(main)
