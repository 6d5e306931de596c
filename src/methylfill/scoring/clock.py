"""What scoring asks of a clock. Arrays are samples × CpGs, in the order of the clock's `cpgs`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from methylfill.core.grid import Floats
from methylfill.core.numerics import Doubles

type Covariates = Mapping[str, Doubles]  # A value per sample, by the names in `subjects.COVARIATES`.
type Rescaling = Callable[[Floats], Doubles]  # One sample's betas to a clock's inputs. It rises, and keeps NaN.


@dataclass(frozen=True, eq=False)
class Background:
    """One sample at the probes that a preparation is fitted to."""

    values: Floats  # NaN where not measured.
    usual: Floats | None  # The cohort's mean where most samples have the probe; None for the whole array.
    sequenced: bool


class Preparation(Protocol):
    """A step that a clock's authors apply to each sample before weighing it. Clocks may share one."""

    @property
    def name(self) -> str: ...

    @property
    def probes(self) -> pl.Series | None:
        """Its background probes, or None for the whole array."""

    @property
    def optional(self) -> bool:
        """Whether a sample for which it fails is scored without it."""

    def shortfall(self, measured: int, min_measured: float) -> str | None:
        """Why this many measured background probes are too few, if they are."""

    def fit(self, background: Background) -> Rescaling | str:
        """The sample's rescaling, or why it has none."""


class Clock(Protocol):
    """The score is `transform(predict(prepared betas))`."""

    @property
    def cpgs(self) -> pl.Series:
        """Probe ids, or sites such as chr1:10469."""

    @property
    def covariates(self) -> tuple[str, ...]: ...

    @property
    def preparation(self) -> Preparation | None: ...

    def predict(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        """Per sample, the predictor: the scale on which errors add up, and intervals are symmetric."""

    def gradient(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        """Of the predictor by each input. One row may stand for all samples."""

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        """From the predictor to the clock's unit. It must rise."""
