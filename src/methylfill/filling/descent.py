"""How a layer of a network steps down its gradient. Arrays are members × outputs × inputs.

Each rule is damped, since a small gradient has the direction that rounding gives it.
"""

from typing import Protocol

import numpy as np

from methylfill.core.grid import Floats


class Descent(Protocol):
    def direction(self, gradient: Floats, inputs: Floats) -> Floats:
        """The next step at a rate of 1. `inputs` is members × inputs × batch."""


class Whitened:
    """The gradient times the inverse covariance of the layer's inputs, as in FOOF, at a limited length.

    Where the features are much alike, it needs half of Adam's examples.
    """

    MOMENTUM = 0.8
    STEPS_PER_COVARIANCE = 12
    RIDGE = 0.3  # In mean squares of the inputs.
    DAMPING = 8

    def __init__(self) -> None:
        self._steps = 0
        self._momentum = self._moments = self._inverse = np.zeros((), np.float32)

    def direction(self, gradient: Floats, inputs: Floats) -> Floats:
        if self._steps % self.STEPS_PER_COVARIANCE == 0:
            self._moments = self.MOMENTUM * self._moments + inputs @ inputs.mT
            unit = np.eye(inputs.shape[1], dtype=np.float32)
            mean_square = (self._moments * unit).sum(axis=(1, 2), keepdims=True) / len(unit)
            self._inverse = np.linalg.inv(self._moments / mean_square + self.RIDGE * unit)
        self._steps += 1
        self._momentum = self.MOMENTUM * self._momentum + gradient
        direction = self._momentum @ self._inverse
        flat = direction.reshape(len(direction), -1)
        direction /= (np.sqrt(np.vecdot(flat, flat) / flat.shape[1]) + self.DAMPING)[:, None, None]
        return np.asarray(direction)


class Adam:
    """It is slow to learn faint directions, which suits targets that are mostly noise."""

    DAMPING = 0.15

    def __init__(self) -> None:
        self._steps = 0
        self._mean: Floats = np.zeros((), np.float32)
        self._mean_square = self._mean

    def direction(self, gradient: Floats, inputs: Floats) -> Floats:
        self._steps += 1
        # The small terms keep the averages of an idle unit out of float32's slow, tiniest range.
        self._mean = np.asarray(0.9 * self._mean + 0.1 * gradient + 1e-12)
        self._mean_square = np.asarray(0.99 * self._mean_square + 0.01 * np.square(gradient) + 1e-12)
        bias_correction = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        return np.asarray(bias_correction * self._mean / (np.sqrt(self._mean_square) + self.DAMPING))
