import inspect
import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from support import ROOT
from threadpoolctl import threadpool_info, threadpool_limits

import methylfill
from methylfill.api import FUNCTIONS

QUICK = {"method": "constant", "offline": True}


def test_the_stub_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "python_stubs.py"))
    assert script["STUB"].read_text(encoding="utf-8") == script["generated"](), "Run scripts/python_stubs.py"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_its_keywords_and_has_an_example_that_fits(name):
    function = getattr(methylfill, name)
    signature = inspect.signature(function)
    assert set(signature.parameters) <= set(function.__doc__.splitlines())
    calls = []

    class Recorder:
        def __getattr__(self, attribute):
            return self

        def __call__(self, *arguments, **options):
            calls.append((arguments, options))
            return self

    exec(FUNCTIONS[name].example, {"methylfill": Recorder()})
    signature.bind(*calls[0][0], **calls[0][1])
    assert f"methylfill.{name}(" in function.__doc__


def test_run_returns_its_outputs_and_writes_only_when_asked(small, tmp_path):
    results = methylfill.run(small, clocks="none", **QUICK)
    assert isinstance(results.matrix, methylfill.Result)
    assert results.matrix.betas.loc["cg01", "b"] == 0.5
    assert results.sample_qc["sporadic"].tolist() == [0, 1, 0]
    assert results.age_accuracy is None
    assert list(tmp_path.iterdir()) == [small]
    methylfill.report(results.matrix, output=tmp_path / "page.html", offline=True)
    assert "constant" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    "option",
    [
        {"complete_cases": "no"},
        {"complete_cases": None},
        {"seed": 1.5},
        {"seed": True},
        {"seed": float("nan")},
        {"max_error": "0.1"},
        {"annotation": 5},
        {"reference": {"blood"}},
        {"threads": "2"},
    ],
    ids=str,
)
def test_a_value_of_the_wrong_type_is_refused(small, option):
    with pytest.raises(TypeError, match=f"The option {next(iter(option))} is") as caught:
        methylfill.impute(small, **QUICK, **option)
    assert isinstance(caught.value, methylfill.MethylfillError)


def test_numpy_s_scalars_are_taken(small, tmp_path):
    result = methylfill.impute(small, seed=np.int64(3), fill_value=np.float32(0.25), self_check=np.False_, **QUICK)
    result.write(tmp_path / "a.h5ad")
    assert result.record["stages"]["sporadic"]["seed"] == 3
    assert result.betas.loc["cg01", "b"] == 0.25


def test_clocks_keeps_the_warnings():
    frame = pd.DataFrame({"a": [0.1, 0.2]}, index=["cg01", "cg02"])
    result = methylfill.Result(methylfill.read(frame, offline=True).dataset.with_notice("doubt", "Something is odd."))
    with pytest.warns(methylfill.MethylfillWarning) as caught:
        scores = methylfill.clocks(result, clocks="none", offline=True)
    assert "Something is odd." in [str(warning.message) for warning in caught]
    assert "Something is odd." in scores.attrs["warnings"]


def test_overlapping_calls_leave_blas_and_the_environment_alone(small):
    def blas():
        return {each["filepath"]: each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    methylfill.impute(small, **QUICK)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = blas(), dict(os.environ)
        list(pool.map(lambda _: methylfill.impute(small, **QUICK), range(12)))
        assert (blas(), dict(os.environ)) == before


def test_importing_the_package_loads_no_numerical_library():
    code = "import sys, methylfill; methylfill.impute; assert not {'numpy', 'polars', 'typer'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
