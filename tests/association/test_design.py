"""Sample sheets as people write them."""

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from support import dataset_of

from methylfill.association.associate import associate
from methylfill.association.options import AssociationOptions
from methylfill.core.errors import MethylfillError

BETAS = np.random.default_rng(0).random((8, 30)).astype(np.float32)
SECOND_HALF = BETAS[4:].mean(axis=0) - BETAS[:4].mean(axis=0)
FIGURES = ["effect", "se", "p"]


@pytest.mark.parametrize(
    ("first", "second", "options", "comparison"),
    [
        ("0", "1", {}, "1 against 0"),
        ("control", "Case", {}, "Case against control"),
        ("FALSE", "TRUE", {}, "TRUE against FALSE"),
        ("none", "drug", {}, "drug against none"),
        ("b", "a", {"baseline": "B"}, "a against b"),
        ("7", "3", {"baseline": "7"}, "3 against 7"),
        ("1,5", "2,5", {}, "per unit"),
    ],
)
def test_the_effect_is_against_the_baseline(associated, first, second, options, comparison):
    found = associated(BETAS, {"Group": [first] * 3 + [first.upper()] + [second] * 4}, trait="group", **options)
    np.testing.assert_allclose(found["effect"], SECOND_HALF, atol=1e-6)
    assert set(found["comparison"]) == {comparison}


def test_samples_without_the_trait_are_left_out_by_name(associated):
    dose = ["1", "NA", "2", None, "3", "5", "unknown", "8"]
    found, (notice,) = associate(dataset_of(BETAS, {"dose": dose}), AssociationOptions(trait="dose"))
    assert_frame_equal(found, associated(BETAS[[0, 2, 4, 5, 7]], {"dose": [1, 2, 3, 5, 8]}, trait="dose"))
    assert notice["message"] == "The tests leave out 3 samples without dose: s1, s3 and s6."


@pytest.mark.parametrize(("name", "options"), [("Sentrix_ID", {}), ("ward", {"categorical": "ward"})])
def test_numbers_that_name_batches_are_levels(associated, name, options):
    sheet = {"age": [30, 41, 52, 38, 70, 66, 25, 59], name: ["11", "12", "19", "11"] * 2, "words": list("abca") * 2}
    found = associated(BETAS, sheet, trait="Age (years)", covariates=name, **options)
    assert_frame_equal(found[FIGURES], associated(BETAS, sheet, trait="age", covariates="words")[FIGURES])


def test_replicates_count_as_one_person(associated):
    twice = np.r_[BETAS + 0.01, BETAS - 0.01]
    found = associated(twice, {"case": [0, 0, 0, 0, 1, 1, 1, 1] * 2, "Subject ID": list("abcdefgh") * 2}, trait="case")
    assert_frame_equal(found, associated(BETAS, {"case": [0, 0, 0, 0, 1, 1, 1, 1]}, trait="case"), abs_tol=1e-5)


def test_a_person_on_two_platforms_counts_on_the_fuller(associated):
    again = BETAS[:3] + 0.2
    again[:, :10] = np.nan
    sheet = {"case": [0, 1] * 4 + [0, 1, 0], "platform": ["a"] * 8 + ["b"] * 3, "pair": [*"xyz", *[None] * 5, *"xyz"]}
    found = associated(np.r_[BETAS, again], sheet, trait="case")
    assert_frame_equal(found[FIGURES], associated(BETAS, {"case": [0, 1] * 4}, trait="case")[FIGURES])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trait": "colour"}, "--trait names 'colour', which is no column of the sample sheet. Choose from case, "),
        ({"trait": "case"}, "fully confounded with platform.*--no-adjust-platform"),
        ({"trait": "odd", "covariates": "even,age"}, "fully confounded with even\\."),
        ({"trait": "odd", "covariates": "odd"}, "both the trait and a covariate"),
        ({"trait": "same"}, "does not vary among the 8 samples"),
        ({"trait": "bmi"}, "holds numbers, but for s2 it says '>40'"),
        ({"trait": "odd", "covariates": "tube"}, "8 independent samples cannot test odd"),
        ({"trait": "odd", "baseline": "2"}, "the levels of odd are 0 and 1"),
        ({"trait": "odd", "covariates": "blank"}, "blank is empty"),
        ({"trait": "age", "person": None}, "patient gives 8 samples to at most two people"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused(associated, options, message):
    sheet = {
        "case": [0] * 4 + [1] * 4,
        "platform": list("aaaabbbb"),
        "odd": [0, 1] * 4,
        "even": [1, 0] * 4,
        "age": [30, 41, 52, 38, 70, 66, 25, 59],
        "same": ["x"] * 8,
        "bmi": ["21", "25", ">40", "30", "22", "27", "19", "24"],
        "tube": list("abcdefgh"),
        "blank": ["NA"] * 8,
        "patient": ["yes", "no"] * 4,
    }
    with pytest.raises(MethylfillError, match=message):
        associated(BETAS, sheet, **{"person": "none", **options})
