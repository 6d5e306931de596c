import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from support import dataset_of

from methylfill.core.errors import MethylfillError
from methylfill.formats.samples.sheet import join_sheet
from methylfill.formats.small_tables import read_table

SHEET = "sample_id,age,sex,platform,group\n7,61,M,EPIC,None\n#2,NA,,EPIC,b\n007,32.5,F,450K,Zoë\n"
JOINED = [("007", 32.5, "F", "450K", "Zoë"), ("7", 61, "M", "EPIC", "None"), ("#2", None, None, "EPIC", "b")]


def named(*names, **columns):
    return dataset_of([[0.5]] * len(names), {"sample_id": list(names), **columns})


def assert_joined(sheet):
    samples = join_sheet(named("007", "7", "#2"), sheet).samples
    assert samples.select("sample_id", "age", "sex", "platform", "group").rows() == JOINED


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace(".", ",").encode("cp1252"),
        "Samples of 2020,,,,\n,,,,\n" + SHEET + ",,,,\n",
        "[Header],,,,\nInvestigator Name,A,,,\n[Data],,,,\n" + SHEET.replace("sample_id", "Sample_Name"),
        SHEET.replace("sample_id,age,sex,platform", "Sample ID ,Age (years),GENDER,Platform"),
        SHEET.replace("sample_id", ""),
        SHEET.replace(",M,", ", male ,").replace(",F,", ",Female.,").replace("NA,,EPIC", "?,unknown,epic"),
        SHEET.replace("61", "61 years").replace("32.5", "390 months"),
        SHEET.replace("age", "age_months").replace("61", "732").replace("32.5", "390"),
        SHEET.replace("sex", "Female").replace(",M,", ",0,").replace(",F,", ",1,"),
    ],
)
def test_a_sheet_joins_by_name_however_it_is_saved(save, content):
    assert_joined(save(content))


def test_workbooks_parquet_and_frames(save, tmp_path):
    frame = read_table(save(SHEET)).cast({"age": pl.Float64})
    with xlsxwriter.Workbook(tmp_path / "sheet.xlsx") as book:
        frame.write_excel(book)
    frame.write_parquet(tmp_path / "sheet.dat")
    indexed = pd.DataFrame(frame.to_dict(as_series=False)).set_index("sample_id")
    for sheet in (
        tmp_path / "sheet.xlsx",
        tmp_path / "sheet.dat",
        frame,
        indexed,
        indexed.rename_axis(None),
        indexed.reset_index(),
    ):
        assert_joined(sheet)


def test_an_illumina_sheet_joins_on_the_sentrix_id_and_position(save):
    sheet = save("Sample_Name,Sentrix_ID,Sentrix_Position,Age\nfirst,200607090061,R03C01,40\n")
    assert join_sheet(named("X200607090061_R03C01"), sheet).samples.select("Sample_Name", "age").rows() == [
        ("first", 40)
    ]


def test_names_that_r_mangled_are_matched_and_reported(save):
    joined = join_sheet(
        named("TCGA.06.0152", "X2006_R1", "a b"), save("sample_id,age\n2006_R1,2\nTCGA-06-0152,1\na.b,3\n")
    )
    assert joined.samples.rows() == [("TCGA.06.0152", 1), ("X2006_R1", 2), ("a b", 3)]
    assert "TCGA.06.0152 to TCGA-06-0152" in joined.record["notices"][0]["message"]


def test_the_sheet_overrides_the_data_only_where_it_speaks(save):
    dataset = named("a", "b", platform=["sequencing"] * 2, title=["x", "y"])
    joined = join_sheet(dataset, save("sample_id,platform\nb,\na,RRBS\nc,EPIC\n"), ignore_extra=True)
    assert joined.samples.rows() == [("a", "RRBS", "x"), ("b", "sequencing", "y")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sample_id\na.1\n", "no row for b"),
        ("sample_id,age\na.1,1\nB,2\n", "no row for b. It lists B"),
        ("sample_id\na.1\nb\nc\n", "do not have c.*--ignore-extra-samples"),
        ("sample_id\na.1\nb\nb\n", "more than one row is for b"),
        ("sample_id\na-1\na+1\nb\n", "no row for a.1"),
        ("age,sex\n1,F\n2,M\n", "no column has the names"),
        ("sample_id,sex\na.1,1\nb,2\n", "the sex of a.1 is '1'. Write F or M"),
        ("sample_id,age\na.1,40\nb,40-49\n", "the age of b is '40-49'"),
        ("sample_id,age\na.1,40\nb,14600\n", "the age of b is '14600'"),
        ("sample_id,age,age\na.1,1,2\nb,3,4\n", "2 columns are named age"),
        ("sample_id,age,sex\na.1,1,F\nb,F\n", "line 3: this row has 2 cells"),
    ],
)
def test_a_sheet_that_disagrees_is_an_error_that_names_the_samples(save, content, cause):
    with pytest.raises(MethylfillError, match=rf"input\.dat.*{cause}"):
        join_sheet(named("a.1", "b"), save(content))


@pytest.mark.parametrize(
    "content",
    [
        "ID,Age,Age_unit,Sex\na,6,Month,M\nb,40,Year,F\n",
        "ID,unit,age,sex\na,months,6,M\nb,y,40,F\n",
        "ID,age (months),age (years),sex\na,6,,M\nb,,40,F\n",
        "title\tgeo_accession\tage (y):ch1\tgender:ch1\nx\ta\t0.5\tMale\ny\tb\t40\tFemale\n",
        "geo_accession,age..y..ch1,Sex.ch1\na,0.5,M\nb,40,F\n",
        "geo_accession,characteristics_ch1,characteristics_ch1.1\na,age: 6 months,Sex: M\nb,Sex: F,age: 40\n",
    ],
)
def test_age_and_sex_as_archives_give_them(save, content):
    joined = join_sheet(named("a", "b"), save(content))
    assert joined.samples.select("age", "sex").rows() == [(0.5, "M"), (40, "F")]
    assert join_sheet(named("a", "b"), joined.samples).samples["age"].to_list() == [0.5, 40]


@pytest.mark.parametrize("unit", ["", "gestational weeks"])
def test_an_age_whose_unit_is_unknown_is_refused(save, unit):
    with pytest.raises(MethylfillError, match="the age of b"):
        join_sheet(named("a", "b"), save(f"ID,age,age_unit\na,6,months\nb,38,{unit}\n"))


@pytest.mark.parametrize(
    "columns", ["Slide,Array\np1,20,200607090061,R03C01", "Basename\np1,20,idat/200607090061/GSM1_200607090061_R03C01"]
)
def test_minfis_targets_join_on_the_chip(save, columns):
    assert join_sheet(named("200607090061_R03C01"), save(f"Sample_Name,age,{columns}\n")).samples["age"].item() == 20
