import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


def own_cache(tmp_path_factory):
    """No test sees the user's cache or another's, since a cached atlas changes what is filled."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


# A fixture runs before those of a narrower scope.
session_cache, module_cache, function_cache = (
    pytest.fixture(own_cache, scope=scope, autouse=True, name=f"{scope}_cache")
    for scope in ("session", "module", "function")
)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_downloads(request, monkeypatch):
    """A test of downloads turns them on again, with a mirror on loopback."""
    if not request.node.get_closest_marker("system"):
        monkeypatch.setenv("METHYLFILL_OFFLINE", "1")
