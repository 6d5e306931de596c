"""A small multilayer perceptron.

Training must not amplify rounding, or two processors would disagree as two seeds do. So a loss needs a continuous
gradient, the units are smooth ReLUs (SmeLU; Shamir, Lin and Coviello 2020), and no random draw depends on a value.
Several members of an ensemble are trained at once, as a stack of matrices.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, spans

HIDDEN = (48, 24)
BATCH = 512
PEAK_RATE = 0.01
WEIGHT_DECAY = 0.25
INPUT_NOISE = 0.35  # In SDs. It keeps the network from learning single CpGs by heart.
NOISE_OFFSETS = 61
DAMPING = 0.15  # Adam's ε. With a small one, nearly idle units take full steps in directions that rounding sets.
CELLS_AT_ONCE = 2048


# From the outputs (members × outputs × batch) and their cells (members × batch): the summed loss's gradient by them.
type LossGradient = Callable[[Floats, Ints], Floats]


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is members × outputs × (inputs + 1); the last column is the bias."""

    low: Floats
    high: Floats
    centre: Floats
    gain: Floats
    layers: list[Floats]

    def inputs(self, features: Floats) -> Floats:
        """Standardised, with a row of ones. Held to the range seen in training, so that nothing is extrapolated."""
        inputs = np.ones((len(features) + 1, features.shape[1]), np.float32)
        np.minimum(np.maximum(features, self.low), self.high, out=inputs[:-1])
        inputs[:-1] -= self.centre
        inputs[:-1] *= self.gain
        return inputs

    def outputs(self, features: Floats) -> Floats:
        """members × outputs × cells."""
        parts = (self.inputs(features[:, span]) for span in spans(features.shape[1], CELLS_AT_ONCE))
        return np.concatenate([forward(self.layers, inputs)[0] for inputs in parts], axis=-1)

    @classmethod
    def train(
        cls,
        features: Floats,
        start: Sequence[float],
        loss_gradient: LossGradient,
        members: Sequence[Ints],
        epochs: float,
        random: np.random.Generator,
        input_noise: float = INPUT_NOISE,
        weight_decay: float = WEIGHT_DECAY,
        batch: int = BATCH,
        peak_rate: float = PEAK_RATE,
    ) -> Self:
        """Train one member on each list of cells, by AdamW (Loshchilov and Hutter 2019) with a triangular rate.

        `features` is features × cells, and `start` has the value that each output starts from.
        """
        sizes = (len(features), *HIDDEN, len(start))
        shapes = [(len(members), outputs, inputs + 1) for inputs, outputs in pairwise(sizes)]
        weights, gradient, first_moment, second_moment = np.zeros((4, sum(np.prod(shapes, axis=1))), np.float32)
        layers, gradients = _views(weights, shapes), _views(gradient, shapes)
        for layer in layers[:-1]:
            layer[..., :-1] = random.standard_normal(layer[..., :-1].shape) / np.sqrt(layer.shape[-1])
            layer[..., -1] = 0.5
        layers[-1][..., -1] = start
        low, high, centre, sd = (
            summary(features, axis=1, keepdims=True) for summary in (np.min, np.max, np.mean, np.std)
        )
        network = cls(low, high, centre, (sd > 1e-5) / np.maximum(sd, 0.03), layers)

        rows = np.empty((features.shape[1], len(features) + 1), np.float32)
        for span in spans(len(rows), CELLS_AT_ONCE):
            rows[span] = network.inputs(features[:, span]).T
        batch //= min(len(members), 2)
        steps = int(epochs * len(members[0]) / batch)
        schedule = np.stack([_shuffled(cells, (steps, batch), random) for cells in members], axis=1)
        noise = random.standard_normal((batch + NOISE_OFFSETS, rows.shape[1]), np.float32) * np.float32(input_noise)
        noise[:, -1] = 0
        for step, cells in enumerate(schedule, 1):
            inputs = rows.take(cells, axis=0)
            inputs += noise[step % NOISE_OFFSETS :][:batch]
            outputs, activations, derivatives = forward(layers, inputs.transpose(0, 2, 1))
            backward(layers, activations, derivatives, loss_gradient(outputs, cells), gradients)
            rate = peak_rate * min(step / (0.1 * steps), (steps - step + 1) / (0.9 * steps))
            # The small terms keep the averages of an idle unit out of float32's slow, tiniest range.
            first_moment += 0.1 * (gradient - first_moment) + 1e-12
            second_moment += 0.01 * (np.square(gradient) - second_moment) + 1e-12
            weights *= 1 - rate * weight_decay
            bias_correction = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            weights -= (rate * bias_correction) * first_moment / (np.sqrt(second_moment) + DAMPING)
        return network


def forward(layers: list[Floats], inputs: Floats) -> tuple[Floats, list[Floats], list[Floats]]:
    """The outputs, each layer's inputs, and the hidden units' derivatives.

    A unit's derivative is g = clip(x, 0, 1) and its value g × (x − g / 2): zero, then a parabola, then a line.
    """
    activations, derivatives = [inputs], []
    for layer in layers[:-1]:
        sums = layer @ activations[-1]
        derivative = sums.clip(0, 1)
        sums -= derivative * np.float32(0.5)
        hidden = np.empty((len(layer), layer.shape[1] + 1, inputs.shape[-1]), sums.dtype)
        np.multiply(sums, derivative, out=hidden[:, :-1])
        hidden[:, -1] = 1
        activations.append(hidden)
        derivatives.append(derivative)
    return layers[-1] @ activations[-1], activations, derivatives


def backward(
    layers: list[Floats], activations: list[Floats], derivatives: list[Floats], slope: Floats, gradients: list[Floats]
) -> None:
    """Backpropagate `slope`, the loss's gradient by the outputs, into `gradients`."""
    for index in reversed(range(len(layers))):
        np.matmul(slope, activations[index].transpose(0, 2, 1), out=gradients[index])
        if index:
            slope = layers[index][..., :-1].transpose(0, 2, 1) @ slope
            slope *= derivatives[index - 1]


def _shuffled(cells: Ints, shape: tuple[int, int], random: np.random.Generator) -> Ints:
    epochs = [random.permutation(cells) for _ in range(shape[0] * shape[1] // len(cells) + 1)]
    return np.resize(np.concatenate(epochs), shape)


def _views(flat: Floats, shapes: list[tuple[int, int, int]]) -> list[Floats]:
    parts = np.split(flat, np.cumsum(np.prod(shapes, axis=1))[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
