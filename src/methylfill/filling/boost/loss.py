"""What boost's network minimises. Its outputs are a correction, and the log of the scale s of the residual r.

The correction has a Huber loss, weighted by 1 / s so that noisy cells count less. The scale has the Laplace loss
log s + |r| / s, which is least at the mean absolute error. Each loss trains only its own output.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints

SCALE_LOSS_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Loss:
    target: Floats
    weight: Floats
    huber: float  # The loss is squared up to here, and absolute past it.

    @classmethod
    def of(cls, target: Floats, weight: Floats, huber: float) -> Self:
        """The weights are scaled so that a cell's gradient is near 1."""
        return cls(target, weight / np.float32(weight.mean() * min(huber, target.std() + 1e-3)), huber)

    @property
    def start(self) -> tuple[float, float]:
        return 0, float(np.log(np.abs(self.target).mean() + 1e-3))

    def gradient(self, outputs: Floats, cells: Ints) -> Floats:
        residual, precision = outputs[:, 0] - self.target[cells], np.exp(np.minimum(-outputs[:, 1], 6))
        gradient = np.empty_like(outputs)
        gradient[:, 0] = residual.clip(-self.huber, self.huber) * self.weight[cells] * (precision / precision.mean())
        gradient[:, 1] = SCALE_LOSS_WEIGHT * np.maximum(1 - np.abs(residual) * precision, -20)
        return gradient
