"""MultiQC custom content."""

import json
from typing import Any

import numpy as np

from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.values import BIN_CENTRES, density
from methylfill.quality.check import Quality
from methylfill.reporting.summary import fillings

# MultiQC puts names into its page as they are. Entities would show as such in its plots, so look-alikes stand in.
INERT = str.maketrans({"<": "\u2039", ">": "\u203a", '"': "\u201d", "'": "\u2019", "&": "\uff06"})


def custom_content(quality: Quality) -> dict[str, str]:
    """The text of each file, by its name."""
    names = [name.translate(INERT) for name in quality.samples["sample_id"]]
    sections = {
        "stats": _stats(quality, names),
        "gaps": _gaps(quality, names),
        "errors": _errors(quality, names),
        "densities": _densities(quality, names),
    }
    files = {}
    for name, section in sections.items():
        content = {"id": f"methylfill_{name}", **section}
        if name != "stats":
            content |= {"parent_id": "methylfill", "parent_name": "methylfill"}
            content["pconfig"] |= {"id": f"methylfill_{name}_plot", "title": f"methylfill: {section['section_name']}"}
        files[f"methylfill_{name}_mqc.json"] = json.dumps(content)
    return files


def _stats(quality: Quality, names: list[str]) -> dict[str, Any]:
    share = {"min": 0, "max": 100, "suffix": "%", "scale": "OrRd", "format": "{:,.1f}"}
    headers = {
        "platform": {"title": "Platform", "description": "The sample's platform, or the group found from its gaps"},
        "missing": {"title": "Missing", "description": "CpGs of the matrix that were not measured", **share},
        "dropout": {"title": "Dropout", "description": "CpGs of its own platform that the sample lacks", **share},
    }
    rows = quality.samples.select("platform", "missing_share", "dropout").rows()
    data = {
        name: {"platform": platform.translate(INERT), "missing": 100 * missing, "dropout": 100 * lost}
        for name, (platform, missing, lost) in zip(names, rows, strict=True)
    }
    return {"plot_type": "generalstats", "namespace": "methylfill", "headers": headers, "data": data}


def _gaps(quality: Quality, names: list[str]) -> dict[str, Any]:
    kinds = {kind.name.capitalize(): kind for kind in (Source.MEASURED, *GAP_KINDS)}
    return {
        "section_name": "Kinds of gap",
        "description": "CpGs measured in each sample, and its gaps: at CpGs that its platform has (sporadic), "
        "that only other platforms have (block) or that no sample has (unshared).",
        "plot_type": "bargraph",
        "pconfig": {"ylab": "CpGs"},
        "data": {
            name: {label: int(counts[kind]) for label, kind in kinds.items()}
            for name, counts in zip(names, quality.missing.by_sample, strict=True)
        },
    }


def _errors(quality: Quality, names: list[str]) -> dict[str, Any]:
    # MultiQC merges the tables of several runs by row name, so each row says whose it is.
    study = names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    data: dict[str, dict[str, Any]] = {}
    for filling in fillings(quality.dataset):
        row = data[f"{filling.kind} gaps in {study}"] = {
            "method": filling.method.translate(INERT),
            "cells": filling.cells,
        }
        if filling.check:
            row |= {"error": filling.check["mae"], "baseline": filling.check["baseline"]["mae"]}
    error = {"min": 0, "format": "{:,.3f}", "scale": "OrRd", "shared_key": "methylfill_error"}
    return {
        "section_name": "Filled values",
        "description": "Mean absolute error in beta, on measured values that the method hid from itself.",
        "plot_type": "table",
        "pconfig": {"col1_header": "Kind", "no_violin": True},
        "headers": {
            "method": {"title": "Method"},
            "cells": {"title": "Values filled", "format": "{:,.0f}", "scale": False},
            "error": {"title": "Expected error", **error},
            "baseline": {"title": "Baseline error", **error},
        },
        "data": data or {study: {"method": "none", "cells": 0}},
    }


def _densities(quality: Quality, names: list[str]) -> dict[str, Any]:
    curves = density(quality.values.histograms).round(3)
    return {
        "section_name": "Beta densities",
        "description": "Measured values of each sample. A good sample has a peak near 0 and another near 1.",
        "plot_type": "linegraph",
        "pconfig": {"xlab": "Beta", "ylab": "Density", "xmin": 0, "xmax": 1, "ymin": 0},
        "data": {name: np.c_[BIN_CENTRES, curve].tolist() for name, curve in zip(names, curves, strict=True)},
    }
