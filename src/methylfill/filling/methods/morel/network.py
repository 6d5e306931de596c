"""The MOREL network as plain arrays: it is applied, stored and checked without Keras."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import Floats


@dataclass(frozen=True, eq=False)
class MorelNetwork:
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        hidden = np.maximum(features @ self.hidden_weights + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output_weights + self.output_bias)


@dataclass(frozen=True, eq=False)
class NamedNetwork:
    """A network with the ids of its input and output samples."""

    donors: list[str]
    targets: list[str]
    network: MorelNetwork

    def arranged(self, donors: Sequence[str], targets: Sequence[str]) -> MorelNetwork | None:
        """For these samples in this order, if it was trained on just these donors and on all of these targets."""
        inputs, outputs = ({name: at for at, name in enumerate(names)} for names in (self.donors, self.targets))
        if set(donors) != set(inputs) or not set(targets) <= set(outputs):
            return None
        rows, columns, net = [inputs[name] for name in donors], [outputs[name] for name in targets], self.network
        return MorelNetwork(
            net.hidden_weights[rows], net.hidden_bias, net.output_weights[:, columns], net.output_bias[columns]
        )

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        named = {"donors": self.donors, "targets": self.targets, **vars(self.network)}
        return {f"{prefix}/{name}": np.asarray(array) for name, array in named.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> Self:
        """Raises KeyError or ValueError if they are not a network."""
        donors, targets = (list(map(str, arrays[f"{prefix}/{name}"].ravel())) for name in ("donors", "targets"))
        layers = [arrays[f"{prefix}/{declared.name}"].astype(np.float32) for declared in fields(MorelNetwork)]
        width = layers[1].size
        shapes = [(len(donors), width), (width,), (width, len(targets)), (len(targets),)]
        if [layer.shape for layer in layers] != shapes or not all(np.isfinite(layer).all() for layer in layers):
            raise ValueError(f"the weights of {prefix} do not form a network")
        return cls(donors, targets, MorelNetwork(*layers))
