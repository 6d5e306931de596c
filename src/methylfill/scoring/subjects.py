"""What is known of each sample, beyond its betas: its tissue, species and covariates, and whether it failed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Mask
from methylfill.core.numerics import Doubles
from methylfill.core.panel import Reference
from methylfill.core.sex import FEMALE, MALE, sample_sex
from methylfill.core.sites import Sites
from methylfill.data.bundled import bundled
from methylfill.quality.check import Quality
from methylfill.scoring.clock import Covariates
from methylfill.scoring.entry import HUMAN, MOUSE, ClockEntry
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.tissue_calls import call_tissues
from methylfill.scoring.tissues import BLOOD, CORD_BLOOD, OTHER, tissue_named

LIFE_HISTORY = ("gestation", "maturity", "lifespan")  # In years.
# Each covariate, with what a sample that lacks it needs.
COVARIATES = {
    "age": "an age in --samples",
    "female": "a sex in --samples",
    "male": "a sex in --samples",
    **dict.fromkeys(LIFE_HISTORY, "a --species with a known life history"),
}
COMMON_NAMES = {"human": HUMAN, "mouse": MOUSE, "rat": "Rattus norvegicus", "dog": "Canis lupus familiaris"}
SPECIES_COLUMNS, TISSUE_COLUMNS = ("species", "organism"), ("tissue", "tissue type", "tissue_type")
AGE_SLACK = 10  # Years by which an age that comes from the data may lie outside a clock's range.
FEWEST_TO_FAIL = 200  # With fewer CpGs, a few chance gaps look like a failure.


@dataclass(frozen=True, eq=False)
class Subjects:
    """Each field has an entry per sample. Text is None where it is unknown."""

    tissue: np.ndarray
    species: np.ndarray
    age_range: tuple[Doubles, Doubles]  # In years; NaN where unknown.
    sequenced: Mask
    failure: np.ndarray  # Why it gets no score at all.

    @classmethod
    def of(
        cls, dataset: Dataset, options: ClockOptions, quality: Quality | None = None, reference: Reference | None = None
    ) -> Self:
        species = stated_species(dataset, options)
        species[~species.astype(bool)] = evident_species(dataset)
        stated, age = _column(dataset, TISSUE_COLUMNS, options.tissue), _ages(dataset)
        tissue = np.array([text and tissue_named(text) for text in stated], object)
        slack = np.zeros(len(age))
        human = (species == HUMAN) | ~species.astype(bool)
        if human.any() and (not tissue.all() or (options.keyword == "auto" and np.isnan(age).any())):
            calls = call_tissues(dataset, reference)
            for sample in np.flatnonzero(human & ~tissue.astype(bool)):
                tissue[sample] = calls.tissues[sample]
            slack[np.isnan(age)] = AGE_SLACK
            age = np.where(np.isnan(age) & human, calls.ages, age)
        # A name that is not in the list is another tissue, unless the data show that it means blood.
        tissue[stated.astype(bool) & ~tissue.astype(bool)] = OTHER
        tissue[(tissue == BLOOD) & (age == 0)] = CORD_BLOOD
        sequenced = sequenced_samples(dataset)
        failure = np.full(len(age), None)
        if quality and not options.score_failed and dataset.shape[1] >= FEWEST_TO_FAIL:
            failure[quality.samples["failed"].to_numpy() & ~sequenced] = "the array failed QC"
            failure[quality.samples["flat"].to_numpy() & ~sequenced] = "the array is flat"
        return cls(tissue, species, (age - slack, age + slack), sequenced, failure)

    def of_species(self, entry: ClockEntry) -> Mask:
        """Per sample: whether it may be of the clock's species."""
        return np.array([entry.species is None or species in (None, entry.species) for species in self.species])

    def of_tissue(self, entry: ClockEntry) -> Mask:
        """Per sample: whether it is known to be of a tissue that the clock is for."""
        return np.array([not entry.tissues or tissue in entry.tissues for tissue in self.tissue])

    def of_age(self, entry: ClockEntry) -> Mask:
        """Per sample: whether it may be of an age that the clock is for."""
        youngest, oldest = entry.ages or (-np.inf, np.inf)
        return ~((self.age_range[1] < youngest) | (self.age_range[0] > oldest))

    def suited(self, entry: ClockEntry) -> Mask:
        """Per sample: whether nothing that is known of it speaks against the clock."""
        of_tissue: Mask = self.of_tissue(entry) | ~self.tissue.astype(bool)
        return self.of_species(entry) & of_tissue & self.of_age(entry)


def covariates_of(dataset: Dataset, names: Iterable[str], options: ClockOptions) -> Covariates:
    """NaN where unknown. A life history needs a stated species: every mammal is measured with the same probes."""
    names, found = set(names), {"age": _ages(dataset)}
    if names & {"female", "male"}:
        sex = sample_sex(dataset, Sites.of(dataset.cpgs))
        found["female"] = np.select([sex == FEMALE, sex == MALE], [1.0, 0.0], np.nan)
        found["male"] = 1 - found["female"]
    if names & set(LIFE_HISTORY):
        species = pl.DataFrame({"species": pl.Series(stated_species(dataset, options).tolist(), dtype=pl.String)})
        histories = species.join(bundled("life_histories"), "species", "left", maintain_order="left")
        found |= {name: histories[name].to_numpy() for name in LIFE_HISTORY}
    return found


def stated_species(dataset: Dataset, options: ClockOptions) -> np.ndarray:
    return np.array([text and latin_name(text) for text in _column(dataset, SPECIES_COLUMNS, options.species)], object)


def stated_tissues(dataset: Dataset, given: str | None) -> list[str | None]:
    """None where nothing is stated, or a name that is not known."""
    return [tissue_named(text) if text else None for text in _column(dataset, TISSUE_COLUMNS, given)]


def latin_name(text: str) -> str:
    words = " ".join(text.replace("_", " ").lower().split())
    return COMMON_NAMES.get(words, words.capitalize())


def check_species(options: ClockOptions) -> None:
    if options.species and latin_name(options.species) not in bundled("life_histories")["species"]:
        raise MethylfillError(
            f"--species is {options.species!r}, which is not known. Give {', '.join(COMMON_NAMES)}, or a mammal's "
            "Latin name, such as 'Ovis aries'."
        )


def evident_species(dataset: Dataset) -> str | None:
    genome = dataset.record.get("genome") or ""
    if genome.startswith("mm") or {entry.get("platform") for entry in dataset.record.get("platforms", [])} == {"mm285"}:
        return MOUSE
    return HUMAN if genome.startswith("hg") else None


def _column(dataset: Dataset, names: tuple[str, ...], given: str | None) -> np.ndarray:
    """The option's value, or else the sheet's."""
    column = next((column for column in dataset.samples if column.name.lower() in names), None)
    if given or column is None:
        return np.full(dataset.shape[0], given, object)
    blank = ("", "na", "n/a", "nan", "unknown")
    return np.array([None if (text or "").lower() in blank else text for text in column.cast(pl.String)], object)


def _ages(dataset: Dataset) -> Doubles:
    if "age" not in dataset.samples.columns:
        return np.full(dataset.shape[0], np.nan)
    return dataset.samples["age"].cast(pl.Float64).to_numpy()


def sequenced_samples(dataset: Dataset) -> Mask:
    if dataset.depth is None:
        return np.zeros(dataset.shape[0], np.bool_)
    platforms = dataset.record.get("platforms", [])
    arrays = [name for entry in platforms if entry["platform"] != "sequencing" for name in entry["samples"]]
    return ~dataset.samples["sample_id"].is_in(arrays).to_numpy()
