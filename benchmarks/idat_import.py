"""Import IDATs beside the Python peers: the time on invented pairs of EPIC's size, and the agreement on real signals.

python benchmarks/idat_import.py
python benchmarks/idat_import.py --pairs 4 --peers mepylome
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from idat_peers import MEPYLOME, METHYLPREP, PYLLUMINATOR
from jobs import ROOT, ours
from meter import USAGE_COLUMNS, append, measure, peer

sys.path.append(str(ROOT / "tests"))
from idats import invent_manifest, invent_scan, write_pair  # type: ignore[import-not-found]

PEERS = {"mepylome": MEPYLOME, "pylluminator": PYLLUMINATOR, "methylprep": METHYLPREP}
EPIC_PROBES, EPIC_TYPE_ONE, EPIC_CONTROLS, EPIC_ADDRESSES = 865_918, 0.164, 635, 1_051_815
CONTROL_KINDS = ("NEGATIVE", "NORM_A", "NORM_T", "NORM_C", "NORM_G")
SIGNALS = ROOT.parent / "shared" / "data" / "idat"
IMPORT = ours("import", "idats", "--annotation", "addresses.parquet", "--offline", "--output")


def write_manifests(folder: Path, probes: pl.DataFrame, samples: list[str]) -> None:
    """The same addresses and samples in the form that each program takes."""
    probes.write_parquet(folder / "addresses.parquet")
    kind, colour = pl.when(pl.col("M").is_null()).then(pl.lit("II")).otherwise(pl.lit("I")), pl.col("col")
    infos = probes.select("probe_id", type=kind, probe_type=pl.lit("cg"), address_a="U", address_b="M", channel=colour)
    infos = infos.with_columns(illumina_id=pl.concat_list("address_a", "address_b")).explode("illumina_id")
    infos.drop_nulls("illumina_id").with_columns(pl.col("channel").replace("2", None)).write_csv(
        folder / "probe_infos.csv"
    )
    illumina = probes.select(
        IlmnID="probe_id", Name="probe_id", AddressA_ID="U", AddressB_ID="M", Infinium_Design_Type=kind,
        Color_Channel=colour.replace_strict({"G": "Grn", "R": "Red"}, default=None), Genome_Build=37, CHR=1,
        MAPINFO=pl.int_range(pl.len()) * 50, Strand=pl.lit("F"), OLD_Genome_Build=36, OLD_CHR=1, OLD_MAPINFO=1,
        OLD_Strand=pl.lit("F"),
    )  # fmt: skip
    first = 10_000_000 + probes.height + probes["M"].count()
    controls = (
        f"{first + n},{CONTROL_KINDS[n % 5]},Red,{CONTROL_KINDS[n % 5]}_{n // 5}\n" for n in range(EPIC_CONTROLS)
    )
    (folder / "manifest.csv").write_text(illumina.write_csv() + "[Controls]\n" + "".join(controls))
    slides, positions = zip(*(sample.split("_") for sample in samples), strict=True)
    sheet = {"sample_id": samples, "sample_name": samples, "sentrix_id": slides, "sentrix_position": positions}
    pl.DataFrame(sheet).write_csv(folder / "sheet.csv")
    illumina_sheet = {"Sample_Name": samples, "Sentrix_ID": slides, "Sentrix_Position": positions}
    pl.DataFrame(illumina_sheet).write_csv(folder / "methylprep.csv")


def sample_names(count: int) -> list[str]:
    return [f"{200000000001 + number // 8}_R0{number % 8 + 1}C01" for number in range(count)]


def invent_pairs(folder: Path, count: int) -> None:
    probes, random = invent_manifest(EPIC_PROBES, type_one=EPIC_TYPE_ONE), np.random.default_rng()
    samples, addresses = sample_names(count), 10_000_000 + np.arange(EPIC_ADDRESSES)
    for seed, sample in enumerate(samples):
        _, *colours = invent_scan(probes, random.beta(0.5, 0.5, EPIC_PROBES), random.random(EPIC_PROBES) < 0.02, seed)
        write_pair(folder / "idats", sample, addresses, *(np.resize(colour, EPIC_ADDRESSES) for colour in colours))
    write_manifests(folder, probes, samples)


def time_imports(folder: Path, options: argparse.Namespace) -> None:
    if not (folder / "methylprep.csv").exists():
        invent_pairs(folder, options.pairs)
    commands = {"import": (*IMPORT, "out.h5ad")}
    commands |= {name: (peer(name, "python"), "-c", PEERS[name]) for name in options.peers}
    if "mepylome" in commands and not (folder / "out-mepylome.npy").exists():
        measure(commands["mepylome"], folder)  # Its first run prepares the manifest, and keeps it.
    if options.prepare:
        return
    for name, command in commands.items():
        append(options.output, (options.pairs, name, *measure(command, folder, options.peer_seconds).cells()))


def print_agreement(folder: Path) -> None:
    signals, samples = pl.read_parquet(SIGNALS / "450k_blood_signals.parquet"), sample_names(6)
    for number, sample in enumerate(samples, 1):
        write_pair(folder / "idats", sample, *signals[:, [0, number, number + 6]])
    write_manifests(folder, pl.read_parquet(SIGNALS / "450k_addresses.parquet"), samples)
    for command in ((*IMPORT, "out.parquet"), (peer("pylluminator", "python"), "-c", PYLLUMINATOR)):
        measure(command, folder)
    theirs = pl.read_parquet(folder / "out-pylluminator.parquet")
    both = pl.read_parquet(folder / "out.parquet").join(theirs, "probe_id")
    a, b = (both.select(name + side for name in samples).to_numpy() for side in ("", "_right"))
    shared = (np.isnan(a) & np.isnan(b)).sum() / (np.isnan(a) | np.isnan(b)).sum()
    print(
        f"{a.size} values differ by a mean of {np.nanmean(np.abs(a - b)):.5f}; {shared:.2%} of the failed are the same"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "idats.tsv", help="the table to append to")
    parser.add_argument("--pairs", type=int, default=24, help="0 for the agreement alone")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--peer-seconds", type=float, default=600, help="stop a peer after this long (default: 600)")
    parser.add_argument("--inputs", type=Path, help="keep the invented pairs in this folder, for later runs")
    parser.add_argument("--prepare", action="store_true", help="only write the --inputs and install the peers")
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    if not options.output.exists():
        append(options.output, ("pairs", "program", *USAGE_COLUMNS))
    with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-") as scratch:
        if options.pairs:
            time_imports(Path(options.inputs or scratch, f"idats-{options.pairs}"), options)
        if SIGNALS.exists() and "pylluminator" in options.peers and not options.prepare:
            print_agreement(Path(scratch, "real"))


if __name__ == "__main__":
    main()
