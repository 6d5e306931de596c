import base64
import html
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor
from support import ROOT, dataset_of

from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import METHODS
from methylfill.formats.h5ad.storage import read_h5ad
from methylfill.quality.check import check_quality
from methylfill.reporting.comparison import compare
from methylfill.reporting.methods import describe_methods
from methylfill.reporting.page import render
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.sections.gaps import gap_map
from methylfill.reporting.style import KIND_COLOURS
from methylfill.reporting.summary import notices
from methylfill.scoring.registry import CLOCKS

EXAMPLE = ROOT / "assets" / "example"


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.partition("<main>")[2])).split())


def cohort(samples=10, cpgs=600):
    """Two hidden factors, and two platforms of which the first lacks a third of the CpGs."""
    random = np.random.default_rng(0)
    betas = 0.5 + (random.normal(size=(samples, 2)) * (0.08, 0.04)) @ random.uniform(-1, 1, (2, cpgs))
    betas[: samples // 2, 2 * cpgs // 3 :] = np.nan
    platforms = ["a"] * (samples // 2) + ["b"] * (samples - samples // 2)
    return dataset_of(betas, {"platform": platforms}, chrom=["chr1"] * cpgs, pos=range(1, 100 * cpgs, 100))


def test_the_page_leads_with_what_was_filled(result):
    record, text = read_h5ad(result / "betas.h5ad").record, words((result / "report.html").read_text())
    filled, check = sum(record["cells"][kind] for kind in record["stages"]), record["stages"]["block"]["check"]
    assert text.startswith(f"{filled:,} values filled")
    row = f"{record['cells']['block']:,} boost {check['mae']:.3f} {check['baseline']['mae']:.3f} baseline"
    order = [row, "What needs attention", "may have failed", "Where the gaps were", "Overlap between platforms"]
    order += ["Filled against measured", "Open sea", "on PC1", "Mean 90% interval", CLOCKS["hannum"].citation]
    places = [text.index(part) for part in order]
    assert places == sorted(places)
    assert CLOCKS["zhang2019"].citation not in text  # It gave no score.


def test_an_unfilled_input_without_positions(cli, tmp_path):
    cli("report", EXAMPLE / "betas.tsv", "--output", tmp_path / "page.html")
    text = words((tmp_path / "page.html").read_text())
    assert text.startswith("Warning No CpG has a position")
    assert "values missing" in text
    assert "No value of the matrix was imputed" in text


def test_a_lone_sample_shows_each_score_with_its_interval(cli, tmp_path):
    rows = [line.split("\t")[:2] for line in (EXAMPLE / "betas.tsv").read_text().splitlines()]
    (tmp_path / "one.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    cli("run", tmp_path / "one.tsv", "--clocks", "hannum", "--outdir", tmp_path)
    _, _, score, _, lower, upper, *_ = (tmp_path / "clocks.tsv").read_text().splitlines()[1].split("\t")
    text = words((tmp_path / "report.html").read_text())
    assert f"{float(score):.1f} years {float(lower):.1f} to {float(upper):.1f}" in text
    assert "corrected by a small neural network trained on the study" in text
    assert "reads neighbouring CpGs" not in text  # There were no positions.


def test_the_methods_name_what_ran_and_cite_it():
    filled = fill(cohort(), FillOptions(method="morel-knn"))
    methods = describe_methods(check_quality(filled))
    paragraph = " ".join(methods.sentences)
    assert "(n = 1,000; 16.7% of the matrix) were imputed with morel-knn [1]" in paragraph
    assert "boost" not in paragraph
    assert methods.references == [METHODS["morel-knn"].citation]


def test_a_poor_method_is_called_out():
    filled = fill(cohort(), FillOptions(method="constant", fill_value=0.9))
    assert [notice["code"] for notice in notices(filled)] == [
        "worse-than-baseline:block",
        "rough:block",
        "not-for-tests",
    ]


def test_only_block_and_unshared_gaps_bring_the_advice_on_tests(result):
    advice = "The filled matrix is for scores, clustering and prediction"
    assert advice in words((result / "report.html").read_text())
    assert advice in (result / "summary.tsv").read_text()
    sporadic = fill(
        dataset_of([[0.1, np.nan], [0.2, 0.3], [0.3, 0.4]], {"platform": ["a"] * 3}), FillOptions(method="mean")
    )
    assert notices(sporadic) == []


def test_components_equal_a_full_svd_and_tell_good_filling_from_bad():
    dataset = cohort(samples=40)
    good, bad = (compare(check_quality(fill(dataset, FillOptions(method=name)))) for name in ("buck", "random"))
    centred = dataset.betas[:, :400] - dataset.betas[:, :400].mean(axis=0)
    vectors, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    np.testing.assert_allclose(np.abs(good.measured.scores), np.abs(vectors[:, :2] * sizes[:2]), atol=1e-3)
    np.testing.assert_allclose(good.measured.explained, sizes[:2] ** 2 / np.square(sizes).sum(), atol=1e-4)
    assert (good.filled.cpgs, good.filled.filled_share, good.histograms["block"].sum()) == (200, 0.5, 4000)
    assert min(good.agreement) > 0.95
    assert max(bad.agreement) < 0.9


def test_the_map_shows_each_cells_kind(tmp_path):
    betas = [[np.nan, 0.1, np.nan, 0.1], [np.nan, 0.1, np.nan, np.nan], [np.nan, 0.1, 0.1, 0.1]]
    drawn = gap_map(check_quality(dataset_of(betas, {"platform": ["a", "a", "b"]})))
    (tmp_path / "band.png").write_bytes(base64.b64decode(drawn.bands[0].image.split(",")[1]))
    kinds = [["measured", second, "block", "unshared"] for second in ("measured", "sporadic")]
    expected = [[ImageColor.getrgb(KIND_COLOURS[kind]) for kind in row] for row in kinds]
    np.testing.assert_array_equal(Image.open(tmp_path / "band.png").convert("RGB"), expected)
    assert drawn.stretches == [("on every platform", 2), ("on some", 1), ("on none", 1)]


def test_three_thousand_samples_make_a_small_page():
    page = render(check_quality(fill(cohort(3000, 150), FillOptions(method="mean"))), None, None)
    assert len(page) < 600_000
    assert "320 of the 3,000 are drawn" in words(page)


@settings(max_examples=10)
@given(st.integers(1, 6), st.sampled_from([1, 7, 60]), st.sampled_from([0, 0.3, 0.95]), st.booleans(), st.booleans())
def test_any_small_matrix_makes_a_page(height, width, lost, constant, filled):
    random = np.random.default_rng(height)
    betas = np.where(random.random((height, width)) < lost, np.nan, 0.5 if constant else random.random((height, width)))
    dataset = dataset_of(betas)
    text = words(
        render(check_quality(fill(dataset, FillOptions(method="constant")) if filled else dataset), None, None)
    )
    assert f"of {height} sample" in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0, 1, "0.0 0.2 0.4 0.6 0.8 1.0"),
        (-13, 27, "−10 0 10 20"),
        (0.001, 0.0125, "0.005 0.010"),
        (0, 3e3, "0 1,000 2,000 3,000"),
    ],
)
def test_ticks_are_round_numbers(low, high, ticks):
    assert [text for _, text in Axis.between("", low, high).ticks] == ticks.split()


def test_a_plot_puts_its_lowest_values_at_the_bottom_left():
    plot = Plot(Axis.between("", 10, 20), Axis.between("", -1, 1), width=154, height=150)
    plot.lines([10, 15, 20], [-1, 0, 1], "red")
    assert plot.paths[0]["d"] == "M42 108 92 58 142 8"
