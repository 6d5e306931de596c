"""Options of the evaluate command."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, flag, option
from methylfill.filling.registry import METHODS

PROTOCOLS = ("gaps", "random", "blocks", "single", "grid", "density", "platform")


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(OptionGroup):
    title = "Evaluation"

    methods: str | None = option(None, "Methods to rank, or 'all'. Default: boost and the usual ones for each gap.")
    protocols: str = option(
        "gaps",
        "How to hide values, or 'all': gaps (like your own), random (scattered cells), blocks (CpGs in half the "
        "samples), single (one sample at a time), grid (by numbers of samples and CpGs), density (thinned arrays), "
        "platform (the CpGs that are not in --keep-cpgs).",
    )
    rank_by: str = option("mae", "The measure that orders the methods.", choices=("mae", "rmse", "rae", "r2"))
    hide: float = option(0.1, "Share of the measured values to hide.", minimum=0.001, maximum=0.9)
    block_shares: str = option("0.1,0.3,0.5", "Shares of the CpGs that the blocks protocol hides.")
    grid_samples: str = option("1,2,5,10,50,100,500,1000,1500", "Numbers of samples for the grid protocol.")
    grid_cpgs: str = option("400,1000,3000,5000", "Numbers of CpGs for the grid protocol.")
    densities: str = option("1,0.5,0.25,0.1", "Shares of the CpGs that the density protocol keeps.")
    keep_cpgs: Path | None = option(None, "For the platform protocol: a list of the CpGs of the platform to imitate.")
    single_samples: int = option(3, "Samples that the single and density protocols try.", minimum=1)
    repeats: int = option(1, "Times to repeat each experiment, hiding other values.", minimum=1, maximum=1000)
    split_column: str | None = option(
        None, "Hide blocks in one group of this sheet column, and not in a random half of the samples."
    )
    compare_column: str | None = option(
        None, "Sheet column whose groups define differentially methylated CpGs. Default: group, if there is one."
    )
    complete_truth: bool = option(False, "Evaluate on the complete cases only, as the OSMI paper does.")
    equal_loadings: bool = option(False, "Reliability model: fit one loading for all methods, and not one each.")
    correlated_methods: str | None = option(
        None, "Reliability model: pairs of methods whose errors may covary, such as knn+buck,osmi+cpg-knn."
    )
    max_cells: int = option(2_000_000, "Larger matrices are cut down to about this many cells.", minimum=1000)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.method_names()
        self.correlated_pairs()
        if ("platform" in self.protocol_names()) != (self.keep_cpgs is not None):
            raise MethylfillError("--protocols platform and --keep-cpgs go together. Give both or neither.")
        for name in ("block_shares", "densities"):
            self.shares(name)
        for name in ("grid_samples", "grid_cpgs"):
            self.counts(name)

    def method_names(self) -> list[str] | None:
        return None if self.methods is None else self._names("methods", list(METHODS))

    def correlated_pairs(self) -> list[tuple[str, str]]:
        pairs = (
            [sorted(item.split("+")) for item in self._items("correlated_methods")] if self.correlated_methods else []
        )
        if not all(len(pair) == len(set(pair) & METHODS.keys()) == 2 for pair in pairs):
            raise self._fault("correlated_methods", "Give pairs of different methods, such as knn+buck,osmi+cpg-knn.")
        return list(dict.fromkeys((first, second) for first, second in pairs))

    def protocol_names(self) -> list[str]:
        return [
            name
            for name in self._names("protocols", list(PROTOCOLS))
            if name != "platform" or self.keep_cpgs or name in self._items("protocols")
        ]

    def shares(self, name: str) -> list[float]:
        try:
            shares = [float(item) for item in self._items(name)]
        except ValueError:
            shares = []
        if not shares or not all(0 < share <= 1 for share in shares):
            raise self._fault(name, "Give numbers above 0 and at most 1, such as 0.1,0.5.")
        return list(dict.fromkeys(shares))

    def counts(self, name: str) -> list[int]:
        items = self._items(name)
        if not items or not all(item.isdecimal() and len(item) < 10 and int(item) > 0 for item in items):
            raise self._fault(name, "Give whole numbers above 0, such as 10,100.")
        return list(dict.fromkeys(map(int, items)))

    def _names(self, name: str, known: list[str]) -> list[str]:
        items = self._items(name)
        if not items or not set(items) <= {*known, "all"}:
            raise self._fault(name, f"Give 'all', or any of: {', '.join(known)}.")
        return known if "all" in items else list(dict.fromkeys(items))

    def _items(self, name: str) -> list[str]:
        return str(getattr(self, name)).replace(",", " ").split()

    def _fault(self, name: str, remedy: str) -> MethylfillError:
        return MethylfillError(f"{flag(name)} is {getattr(self, name)!r}. {remedy}")
