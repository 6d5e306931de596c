"""GEO series matrices."""

import csv
from contextlib import closing
from dataclasses import replace

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.formats.matrices.columns import ID_NAMES
from methylfill.formats.matrices.delimited import read_matrix
from methylfill.formats.matrices.matrix import with_input
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import normalise_traits
from methylfill.text.input_file import InputFile
from methylfill.text.layout import TableLayout, find_layout

END = b"!series_matrix_table_end"


def is_series_matrix(source: InputFile) -> bool:
    with source.open() as stream:
        return stream.read(200).lstrip(b'"\r\n').startswith((b"!Series_", b"!Sample_", b"!series_matrix"))


def _characteristics(layout: TableLayout) -> dict[str, dict[str, str]]:
    """By accession. A row need not hold the same characteristic for every sample."""
    tags = []
    with closing(layout.source.lines()) as lines:
        for line, _ in zip(lines, layout.above, strict=False):
            if line.lstrip('"').startswith(("!Sample_title", "!Sample_geo_accession", "!Sample_characteristics")):
                tags.append(next(csv.reader([line], delimiter=layout.separator)))
    accessions = next((cells[1:] for cells in tags if cells[0] == "!Sample_geo_accession"), (layout.names or [])[1:])
    known: dict[str, dict[str, str]] = {accession: {} for accession in accessions}
    for tag, *cells in tags:
        for accession, cell in zip(accessions, cells, strict=False):
            name, colon, value = cell.partition(":")
            if tag == "!Sample_title":
                known[accession]["title"] = cell
            elif colon and name.strip() not in ("", "sample_id"):
                known[accession].setdefault(name.strip().lower(), value.strip())
    return known


def read_series_matrix(source: InputFile, options: ReadOptions) -> Dataset:
    layout = find_layout(source, ID_NAMES)
    if layout.empty:
        raise source.error(
            "this series matrix has no data rows: the betas are in the series' supplementary files. "
            "Download those from GEO."
        )
    last = [b""]

    def remember_end(block: bytes) -> bytes:
        if END in block[-(1 << 16) :]:
            last[0] = END
        return block

    dataset = read_matrix(replace(layout, prepare=remember_end), options)
    if last[0] != END:
        raise source.error(f"the file is cut off: it does not end in {END.decode()}. Download it again.")
    known, names = _characteristics(layout), dataset.samples["sample_id"]
    columns = dict.fromkeys(name for sample in known.values() for name in sample if name != "sample_id")
    described = [pl.Series(name, [known.get(sample, {}).get(name) for sample in names], pl.String) for name in columns]
    samples = normalise_traits(source.label, pl.DataFrame([names, *described]), strict=False)
    return with_input(replace(dataset, samples=samples), source, "GEO series matrix")
