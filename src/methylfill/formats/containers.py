"""Tell binary formats by their first bytes, and open those that only wrap a table."""

import io
import re
from dataclasses import replace

from methylfill.formats.matrices.columns import MATRIX_CELL
from methylfill.text.input_file import InputFile

PARQUET, HDF5 = b"PAR1", b"\x89HDF\r\n\x1a\n"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
R_WORKSPACE = (b"RDX2\nX\n", b"RDX3\nX\n")
R_FILES = (*R_WORKSPACE, b"X\n\0\0\0")
REFUSED = {
    b"BAM\x01": "this is a BAM file. Call methylation first, with Bismark, MethylDackel or modkit.",
    b"CRAM": "this is a CRAM file. Call methylation first, with Bismark, MethylDackel or modkit.",
    **dict.fromkeys(R_FILES, "this is an R file, and only methylation values are read from those. Use write.csv."),
    **dict.fromkeys(
        (b"RDA2\n", b"RDA3\n", b"A\n2\n1", b"A\n3\n2"), "this R file is in ASCII. Save it without `ascii`."
    ),
    b"\x1f\x8b": "this file is compressed twice. Unpack it once.",
}


def _worksheet[F: InputFile](source: F, marker: str) -> F:
    """One worksheet, as a TSV whose line numbers are its row numbers."""
    import fastexcel

    try:
        book = fastexcel.read_excel(source.path.read_bytes())
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names]
        tables = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.height and sheet.visible == "visible"}
    except fastexcel.FastExcelError as fault:
        raise source.error(
            "this is no workbook that can be read. If it is a zip archive, unpack it; otherwise save it again as xlsx."
        ) from fault
    pattern = re.compile(marker, re.IGNORECASE)
    marked = [
        name
        for name, table in tables.items()
        if any(cell and pattern.fullmatch(cell.strip()) for row in table[:50, :50].rows() for cell in row)
    ]
    text = io.BytesIO()
    for name in (marked or list(tables))[:1]:
        tables[name].write_csv(text, separator="\t", include_header=False)
    return replace(source, content=text.getvalue(), other_sheets=tuple(marked[1:]))


def unwrap[F: InputFile](source: F, marker: str = MATRIX_CELL) -> F:
    """Refuse what cannot be read, with the remedy. Of a workbook, take the first sheet with a cell like `marker`."""
    for magic, message in REFUSED.items():
        if source.magic.startswith(magic):
            raise source.error(message)
    if source.magic[257:262] == b"ustar":
        raise source.error("this is a tar archive. Give it as an input of its own, or unpack it.")
    return _worksheet(source, marker) if source.magic.startswith(WORKBOOKS) else source
