import bz2
import gzip
import json
import lzma
import os

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from numpy.testing import assert_allclose, assert_array_equal

from methylfill.core import limits
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import from_memory, read_inputs

NAMES, PROBES = ["007", "Zoë"], ["cg00000029", "cg00000108", "cg00000109"]
BETAS = np.float32([[0.25, 0.9, 1], [0.5, np.nan, 0.00001]])
TSV = "probe_id\t007\tZoë\ncg00000029\t0.25\t0.5\ncg00000108\t0.9\tNA\ncg00000109\t1\t0.00001\n"
CSV = TSV.replace("\t", ",")
HEADER, *ROWS = CSV.splitlines()
FRAME = pd.DataFrame(BETAS.T, index=PROBES, columns=NAMES)


def lines(*rows):
    return "\n".join(rows) + "\n"


def quoted(row):
    return ",".join(f'"{cell}"' for cell in row.split(","))


def assert_clean(dataset):
    assert dataset.samples["sample_id"].to_list() == NAMES
    assert dataset.cpgs["probe_id"].to_list() == PROBES
    assert dataset.betas.dtype == np.float32
    assert_array_equal(dataset.betas, BETAS)


def notices(dataset):
    return " ".join(notice["message"] for notice in dataset.record.get("notices", []))


SAVED = {
    "tsv": TSV,
    "csv": CSV,
    "gzip": gzip.compress(TSV.encode()),
    "gzip in members": gzip.compress(TSV[:30].encode()) + gzip.compress(TSV[30:].encode()),
    "bzip2": bz2.compress(TSV.encode()),
    "xz": lzma.compress(TSV.encode()),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": TSV.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "a row of units": lines(HEADER, ",beta,beta", *ROWS),
    "tcga's two headers": lines("Hybridization REF,007,Zoë", "Composite Element REF,Beta_value,Beta_value", *ROWS),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no final newline": CSV.strip(),
    "quotes": lines(*map(quoted, [HEADER, *ROWS])),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": TSV.replace(".", ","),
    "quoted decimal commas": lines(*(quoted(row).replace(".", ",") for row in [HEADER, *ROWS])),
    "padding": CSV.replace(",", " , "),
    "title": "Betas, normalised\n\n" + CSV,
    "title padded by a spreadsheet": "Betas,,\n,,\n" + CSV.replace("probe_id", "CpG site"),
    "export details": "Exported,today,10:00\n\n" + CSV.replace("probe_id", "marker"),
    "group names above": ",case,case\n" + CSV.replace("probe_id", ""),
    "comments": lines("# made by x, y, z", HEADER, ROWS[0], "# note", *ROWS[1:]),
    "commented header": "#" + CSV.replace("probe_id", "marker"),
    "sep line": "sep=,\n" + CSV,
    "empty rows": lines(HEADER, "", ROWS[0], ",,", "   ", *ROWS[1:], ",,", ""),
    "index columns": lines(f",Unnamed: 0,{HEADER}", *(f"{n},{n + 1},{row}" for n, row in enumerate(ROWS))),
    "trailing separators": CSV.replace("\n", ",\n"),
    "trailing separators below the header": lines(HEADER, *(row + "," for row in ROWS)),
    "pandas": FRAME.to_csv(),
    "write.table": TSV.replace("probe_id\t", ""),
    "write.table with spaces": lines('"007" "Zoë"', *(row.replace(",", " ") for row in ROWS)),
    "write.table with row numbers": lines(HEADER, *(f'"{n}",{row}' for n, row in enumerate(ROWS, 1))),
    "samples in rows": FRAME.T.to_csv(),
    "samples in rows from write.table": FRAME.T.to_csv(sep="\t", index_label=False, na_rep="NA"),
    "samples in rows with an index": FRAME.T.reset_index(names="Sample").to_csv(),
    "samples in rows under capitals": FRAME.T.to_csv().replace("cg", "CG"),
    "samples in rows under gene names": ",RBL2,C3orf35,FNDC3B\n" + FRAME.T.to_csv(),
    "percent signs": CSV.replace("0.25", "25%").replace("0.9", "90 %"),
    **{f"missing as {word!r}": CSV.replace("NA", word) for word in ("NaN", "nan", "null", ".", "", "#N/A", "None")},
}


@pytest.mark.parametrize("form", SAVED)
def test_a_matrix_reads_the_same_however_it_is_saved(read, form):
    assert_clean(read(SAVED[form]))


@pytest.mark.parametrize("turn", [lambda frame: frame, lambda frame: frame.T], ids=["cpgs in rows", "samples in rows"])
def test_typed_tables(read, tmp_path, turn):
    path = tmp_path / "[odd] *.dat"
    for frame in (turn(FRAME), turn(FRAME).rename_axis("id"), turn(FRAME).reset_index(), turn(FRAME).astype("Float64")):
        frame.to_parquet(path)
        assert_clean(read(path))
        assert_clean(from_memory(frame, ReadOptions()))
        assert_clean(from_memory(pl.read_parquet(path, glob=False), ReadOptions()))


def test_a_frame_is_copied_and_may_hold_text():
    frame = FRAME.copy()
    from_memory(frame, ReadOptions(values="percent")).betas[:, :] = 0
    assert frame.equals(FRAME)
    assert_clean(from_memory(FRAME.astype(object).where(FRAME.notna(), "NA"), ReadOptions()))
    assert from_memory(FRAME["007"], ReadOptions()).shape == (1, 3)
    with pytest.raises(MethylfillError, match="'low' in row 2 of column Zoë"):
        from_memory(FRAME.astype(object).where(FRAME.notna(), "low"), ReadOptions())
    with pytest.raises(MethylfillError, match="more than one sample is named a"):
        from_memory(FRAME.set_axis(["a", "a"], axis=1), ReadOptions())
    with pytest.raises(MethylfillError, match="ndarray has no names"):
        from_memory(BETAS, ReadOptions())


def test_a_workbook(read, tmp_path):
    def workbook(*rows):
        with xlsxwriter.Workbook(tmp_path / "book.dat") as book:
            book.add_worksheet("Notes").write_row(0, 0, ["Version", 2])
            sheet = book.add_worksheet("Betas")
            sheet.write_row(1, 1, ["Betas of the study"])
            for number, row in enumerate(rows, 3):
                sheet.write_row(number, 1, row)
            book.add_worksheet("M-values").write_row(0, 0, ["probe_id", "a"])
        return tmp_path / "book.dat"

    rows = [[PROBES[0], 0.25, 0.5], [PROBES[1], 0.9, None], [PROBES[2], 1, 0.00001]]
    dataset = read(workbook(["probe_id", *NAMES], *rows))
    assert_clean(dataset)
    assert "and not M-values" in notices(dataset)
    assert read(workbook(["probe_id", 2621, 7786915023], *rows)).samples["sample_id"].to_list() == [
        "2621",
        "7786915023",
    ]
    assert_allclose(read(workbook(["probe_id", "a"], [PROBES[0], 0.123456789])).betas, [[0.123456789]], atol=1e-8)
    with pytest.raises(MethylfillError, match="line 8: 'low'"):
        read(workbook(["probe_id", *NAMES], *rows, ["cg00000165", "low", 0.5]))


def test_orientation_goes_by_the_ids_and_not_by_the_shape(read):
    names = [f"s{number}" for number in range(9)]
    wide = pd.DataFrame(0.5, index=PROBES[:2], columns=names)
    assert read(wide.to_csv()).shape == read(wide.T.to_csv()).shape == (9, 2)
    unknown = "id,a,b,c\nx,0.1,0.2,0.3\n"
    assert (read(unknown).shape, read(unknown, samples_in="rows").shape) == ((3, 1), (1, 3))


def test_samples_in_rows_bring_their_traits(read):
    dataset = read(FRAME.T.assign(Age=[30, 41.5], Gender=["male", "F"]).to_csv())
    assert_clean(dataset)
    assert dataset.samples.select("age", "sex").rows() == [(30, "M"), (41.5, "F")]


def test_numeric_and_sentrix_names_stay_text(read):
    names = ["007", "7", "2621", "1e3", "1:10", "200607090061_R03C01"]
    for first, names[4] in (("probe_id,", "1:10"), (",", "0.50"), ("", "0.50")):
        text = lines(first + ",".join(names), *(probe + ",0.5" * 6 for probe in PROBES))
        assert read(text).samples["sample_id"].to_list() == names


def test_a_lone_sample_from_r_keeps_its_name(read):
    assert read('"x1"\n"cg00000029"\t0.25\n"cg00000108"\t0.9\n').samples["sample_id"].to_list() == ["x1"]


def test_m_values_and_percentages_are_converted_only_on_request(read):
    m_values = lines("probe_id,a", "cg00000029,-2", "cg00000108,0", "cg00000109,Inf", "cg00000165,NA")
    percent = lines("probe_id,a", "cg00000029,20", "cg00000108,50", "cg00000109,100", "cg00000165,NA")
    for text, kind in ((m_values, "m"), (percent, "percent")):
        with pytest.raises(MethylfillError, match=f"sample a has .* at cg00000029.*--values {kind}"):
            read(text)
        assert_allclose(read(text, values=kind).betas, [[0.2, 0.5, 1, np.nan]])
    with pytest.raises(MethylfillError, match="no M-value"):
        read(percent, values="m")
    with pytest.raises(MethylfillError, match="150000 at cg00000109, which is no percentage"):
        read(percent.replace(",100", ",150000"), values="percent")


def test_betas_are_not_converted_again(read):
    dataset = read(lines("probe_id,a", *(f"cg{number:08},0.5" for number in range(20))), values="m")
    assert (dataset.betas == 0.5).all()
    assert "already holds betas" in notices(dataset)


def test_betas_a_little_out_of_range_are_kept(read):
    assert_allclose(read(CSV.replace("0.25", "-0.03").replace("0.9", "1.2")).betas[0], [-0.03, 1.2, 1])


@pytest.mark.parametrize(
    ("header", "order"),
    [
        ("a,Detection Pval,b,Detection Pval", "0213"),
        ("a,Detection.Pval,b,Detection.Pval.1", "0213"),
        ("a,a Detection Pval,b,b Detection Pval", "0213"),
        ("a,b,b_Detection_P_value,a_Detection_P_value", "0132"),
        ("a,b,Detection Pval,Detection Pval", "0123"),
        ("a,b,pval_a,pval_b", "0123"),
    ],
)
def test_values_that_fail_detection_are_missing(read, header, order):
    cells = [["0.1", "0.2", "<1E-16", "0.5"], ["0.3", "0.4", "0.03", "0.01"]]
    rows = [",".join([probe, *(row[int(at)] for at in order)]) for probe, row in zip(PROBES, cells, strict=False)]
    dataset = read(lines(f"ID_REF,{header}", *rows))
    assert dataset.samples["sample_id"].to_list() == ["a", "b"]
    assert_allclose(dataset.betas, [[0.1, np.nan], [np.nan, 0.4]])
    assert "2 values" in notices(dataset)
    assert np.isnan(read(lines(f"ID_REF,{header}", *rows), detection_p=0.05).betas).sum() == 1


@pytest.mark.parametrize("large", ["5000", "5,000", "5000.0"])
def test_signals_become_betas(read, large):
    header = "ID_REF\ta Unmethylated signal\ta Methylated signal\ta Detection Pval\tb.Signal_B\tb.Signal_A"
    dataset = read(lines(header, f"cg00000029\t900\t{large}\t0\t300\t600", "cg00000108\t10\t20\t0.4\t0\t0"))
    assert dataset.samples["sample_id"].to_list() == ["a", "b"]
    assert_allclose(dataset.betas, [[5 / 6, np.nan], [0.3, 0]])


def test_control_samples_are_not_signals(read):
    names = ["DNA methylated", "DNA unmethylated"]
    assert read(CSV.replace("007,Zoë", ",".join(names))).samples["sample_id"].to_list() == names


def test_a_genomestudio_report(read):
    columns = ["AVG_Beta", "Intensity", "Signal_A", "Signal_B", "Avg_NBEADS_A", "Detection Pval"]
    header = ["Index", "TargetID", *(f"{name}.{column}" for name in NAMES for column in columns), "CHR", "MAPINFO"]
    rows = [
        [str(row + 1), probe, *(f"{beta:f}\t900\t400\t500\t12\t0" for beta in BETAS[:, row]), "16", "53468112"]
        for row, probe in enumerate(PROBES)
    ]
    top = "[Header]\nGSGX Version\t1.9.0\nReport Date\t1/2/2020\n[Sample Methylation Profile]\n"
    dataset = read(top + lines(*map("\t".join, [header, *rows])))
    assert_clean(dataset)
    assert dataset.record["inputs"] == [{"file": "input.dat", "format": "GenomeStudio report", "samples": 2}]


def test_what_is_left_out_is_reported(read):
    dataset = read(lines(f"{HEADER},gene,pos", *(f"{row},RBL2,534" for row in ROWS), "Total,2.15,0.5,,"))
    assert_clean(dataset)
    assert "gene, pos and the row Total" in notices(dataset)


def test_chromosome_and_position_serve_as_ids(read):
    assert read("chrom,pos,a\nchr1,10469,0.5\nchr1,10471,0.25\n").cpgs["probe_id"].to_list() == [
        "chr1:10469",
        "chr1:10471",
    ]


SERIES = lines(
    '!Series_title\t"Blood, twice"',
    "",
    '!Sample_title\t"first"\t"second"',
    '!Sample_geo_accession\t"007"\t"Zoë"',
    '!Sample_characteristics_ch1\t"gender: Male"\t"age (months): 18"',
    '!Sample_characteristics_ch1\t"age (months): >1080"\t"gender: female"',
    '!Sample_characteristics_ch1\t"gestational age: 38"\t""',
    "!series_matrix_table_begin",
    TSV.replace("probe_id", '"ID_REF"').replace("NA", "null") + "!series_matrix_table_end",
)


def test_a_series_matrix(read):
    dataset = read(gzip.compress(SERIES.encode()))
    assert_clean(dataset)
    assert dataset.samples.select("title", "sex", "age").rows() == [("first", "M", None), ("second", "F", 1.5)]


def test_gdc_files_keep_their_first_probe_and_take_their_names_from_the_file(save, tmp_path):
    for folder, first in (("b2", "NA"), ("a1", "0.25"), ("c3", "")):
        save(
            f"cg00000029\t{first}\ncg00000108\t0.9\n", f"gdc/{folder}/{folder}.methylation_array.sesame.level3betas.txt"
        )
    save("id\tfilename\tmd5\tsize\na1\ta1/x.txt\tabc\t12\n", "gdc/MANIFEST.txt")
    save("id\tnotes\na1\tprior malignancy\n", "gdc/a1/annotations.txt")
    save(b"\x80\x03", "gdc/a1/logs/x.parcel")
    save("probe_id\tchrom\tpos\ncg00000029\tchr16\t53434200\n", "gdc/annotation.tsv")
    datasets = read_inputs([tmp_path / "gdc"], ReadOptions())
    assert [dataset.samples["sample_id"].item() for dataset in datasets] == ["a1", "b2", "c3"]
    assert_allclose([dataset.betas[0] for dataset in datasets], [[0.25, 0.9], [np.nan, 0.9], [np.nan, 0.9]])
    assert "MANIFEST.txt, annotation.tsv" in notices(datasets[0])
    save("", "gdc/d4/d4.methylation_array.sesame.level3betas.txt")
    with pytest.raises(MethylfillError, match=r"d4.*empty"):
        read_inputs([tmp_path / "gdc"], ReadOptions())


def test_a_names_file_names_lone_samples_and_messages(save, read):
    paths = [
        save("cg00000029\t0.5\n", "1.dat"),
        save("IlmnID,beta_value\ncg00000029,0.5\n", "2.dat"),
        save(CSV, "3.dat"),
    ]
    given = dict(zip(map(str, [*paths, save("", "4.dat")]), ["=Zoë's 1.5/2", "b.csv", "c", "lost"], strict=True))
    names = save(json.dumps(given), "names.json")
    datasets = read_inputs(paths, ReadOptions(names=names))
    assert [dataset.samples["sample_id"].to_list() for dataset in datasets] == [["=Zoë's 1.5/2"], ["b"], NAMES]
    with pytest.raises(MethylfillError, match=r"^lost: the file is empty"):
        read("", "4.dat", names=names)
    with pytest.raises(MethylfillError, match="JSON object"):
        read(CSV, names=save("[]", "names.json"))


def test_several_files_of_one_beta_column_are_named_after_the_files(save):
    paths = [save("IlmnID,beta\ncg00000029,0.5\n", name) for name in ("a.csv", "b.csv")]
    assert [dataset.samples["sample_id"].item() for dataset in read_inputs(paths, ReadOptions())] == ["a", "b"]


LONG = lines(HEADER, *(f"cg{number:08},{number / 1000},{number / 2000}" for number in range(1000)))
FAULTS = {
    "empty": ("", "the file is empty"),
    "header only": (HEADER, "no rows of values"),
    "no header": (lines(*ROWS), "line 1: the header is missing"),
    "no ids": ("a,b\n0.1,0.2\n0.3,0.4\n", "no column has probe ids"),
    "no samples": (lines("probe_id", *PROBES), "no column holds methylation values"),
    "short row": (lines(HEADER, ROWS[0], "cg00000108,0.9", ROWS[2]), "line 3: this row has 2 cells"),
    "long row": (lines(HEADER, ROWS[0], ROWS[1] + ",0.3", ROWS[2]), "line 3: this row has 4 cells"),
    "long and short": (lines(HEADER, ROWS[0], ROWS[1] + ",0.3", "cg00000109,1"), "line 3: this row has 4 cells"),
    "every row short": (lines(HEADER + ",c", *ROWS), "line 2: this row has 3 cells"),
    "every row long": (lines(HEADER, *(row + ",0.1" for row in ROWS)), "one cell more than the header"),
    "short row of a sample": (FRAME.T.to_csv() + "c,0.1\n", "line 4: this row has 2 cells"),
    "text": ("title\n" + CSV.replace("0.9", "high"), "line 4: 'high' in column 007"),
    "text in a sample's row": (FRAME.T.to_csv().replace("0.9", "high"), "line 2: 'high' at cg00000108"),
    "text far down": (LONG.replace("\ncg00000500", "\n\ncg00000500").replace(",0.9,", ",x,"), "line 903: 'x'"),
    "text, then values": (
        lines(HEADER, *(f"cg{number:08},0.5,{'failed' if number < 300 else 0.5}" for number in range(400))),
        "line 302: column Zoë has a value here, and text above",
    ),
    "stray quote": (LONG.replace("cg00000900", '"cg00000900'), "line 902"),
    "no id": (CSV.replace("cg00000108", ""), "line 3: this row has no probe id"),
    "no name": (CSV.replace("Zoë", ""), "sample 2 has values but no name"),
    "value under no name": (
        LONG.replace("\n", ",\n").replace("0.45,\n", "0.45,0.3\n"),
        "line 902: column 4 has a value",
    ),
    "two rows of names": (
        lines("probe_id,case,control", ",Ann,Zoë", *ROWS),
        "line 2: the table has two rows of column names",
    ),
    "same name twice": (CSV.replace("Zoë", "007"), "more than one sample is named 007"),
    "code for missing": (LONG.replace(",0.9,", ",-999,"), "007 has -999 at cg00000900"),
    "stray p-values": (CSV.replace("Zoë", "x Detection Pval"), "belong to no one sample"),
    "one signal": ("ID_REF,a Methylated signal\ncg00000029,900\n", "both a methylated and an unmethylated"),
    "cut gzip": (gzip.compress(LONG.encode())[:-900], r"line \d+: the file is cut off"),
    "damaged gzip": (gzip.compress(LONG.encode())[:-8] + bytes(8), "cut off or damaged"),
    "cut parquet": (FRAME.to_parquet()[:-20], "Parquet file cannot be read"),
    "cut series": (SERIES.replace("!series_matrix_table_end", ""), "cut off"),
    "series without rows": (SERIES.split("cg00000029")[0] + "!series_matrix_table_end\n", "supplementary files"),
    "zip": (b"PK\x03\x04" + bytes(40), "zip archive"),
    "binary": (bytes(range(256)), "not a text table"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(read, on_disk, fault):
    content, cause = FAULTS[fault]
    with pytest.raises(MethylfillError, match=rf"input\.dat.*{cause}"):
        read(content)


def test_paths_that_hold_no_data(read, save, tmp_path):
    with pytest.raises(MethylfillError, match="No such file"):
        read(tmp_path / "absent.tsv")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(MethylfillError, match="a pipe"):
        read(tmp_path / "pipe")
    with pytest.raises(MethylfillError, match="no file of methylation values"):
        read(save("sample_id,age\na,3\n", "sheets/samples.csv").parent)
    with pytest.raises(MethylfillError, match="its other colour"):
        read(save(b"IDAT\x03", "raw/a_Grn.idat").parent)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_LINE_BYTES", 18, "longer than"), ("MAX_SAMPLES", 1, "than 1 samples"), ("MAX_SITES", 2, "than 2 sites")],
)
def test_limits(read, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    for content in (CSV, FRAME.T.to_csv()):
        with pytest.raises(MethylfillError, match=message):
            read(content)


def test_large_inputs_stream_to_disk(read, on_disk):
    frame = pd.DataFrame(np.random.default_rng(0).random((70, 9), np.float32), [f"cg{n:08}" for n in range(70)])
    frame = frame.add_prefix("s")
    for content in (frame.to_csv(), frame.T.to_csv(), frame.to_parquet(), frame.T.to_parquet()):
        dataset = read(content)
        assert not isinstance(dataset.betas, np.ndarray)
        assert_array_equal(dataset.betas[:, :], frame.T)
        assert dataset.cpgs["probe_id"].to_list() == list(frame.index)
