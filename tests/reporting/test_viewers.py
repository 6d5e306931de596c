"""The page in a real browser, and the custom content in the real MultiQC."""

import json
import subprocess
import sys

import pytest
from browser import browser_page

pytestmark = pytest.mark.system


def test_the_page_renders_offline_with_names_as_text(result, odd_names):
    address, events, requests = (result / "report.html").as_uri(), [], []
    with browser_page(offline=True) as page:
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, lambda happening: events.append(str(happening)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert (events, [url for url in requests if not url.startswith("data:")]) == ([], [address])

        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) >= 8
        assert all(widths)
        assert page.locator("script").count() == 0
        assert page.locator(".map .names span").all_inner_texts()[: len(odd_names)] == odd_names
        assert "<i>platform1</i>" in page.locator("#gaps table").inner_text()
        assert "'<script>site' is confounded" in page.locator("#attention").inner_text()
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
        for width in (1200, 400):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_multiqc_shows_the_custom_content(result, tmp_path):
    pytest.importorskip("multiqc", reason="MultiQC is not installed")
    command = [sys.executable, "-m", "multiqc", "--no-version-check", "--no-ai", "--strict", result / "multiqc"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    data = json.loads((tmp_path / "multiqc_data" / "multiqc_data.json").read_text())
    plots = data["report_plot_data"]
    assert len(plots["methylfill_gaps_plot"]["datasets"][0]["samples"]) == 12
    assert len(plots["methylfill_densities_plot"]["datasets"][0]["lines"]) == 12
    assert len((tmp_path / "multiqc_data" / "multiqc_general_stats.txt").read_text().splitlines()) == 13
    page = (tmp_path / "multiqc_report.html").read_text()
    assert all(text in page for text in ("Kinds of gap", "Expected error", "Dropout", "onerror=alert(1)"))
    assert "<img src=x" not in page
    assert "<i>platform1" not in page
