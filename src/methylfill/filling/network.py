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
from methylfill.filling.descent import Descent, Whitened

HIDDEN = (48, 24)
BATCH = 1024
FEWEST_STEPS = 100
FIRST_GAIN = 0.6
PEAK_RATE = 0.024
WARM_UP = 0.05  # Of the steps.
WEIGHT_DECAY = 0.1
INPUT_NOISE = 0.3  # In SDs. It keeps the network from learning single CpGs by heart.
NOISE_OFFSETS = 61
LARGEST_INPUT = 10
CELLS_AT_ONCE = 4096
SURVEYED_CELLS = 8000  # For the features' means and SDs.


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
        fewest_steps: int = FEWEST_STEPS,
        peak_rate: float = PEAK_RATE,
        descent_rule: type[Descent] = Whitened,
    ) -> Self:
        """Train one member on each list of cells, with a rate that rises briefly and then falls to 0.

        `features` is features × cells, and `start` has the value that each output starts from.
        """
        sizes = (len(features), *HIDDEN, len(start))
        layers = [np.zeros((len(members), outputs, inputs + 1), np.float32) for inputs, outputs in pairwise(sizes)]
        for layer in layers[:-1]:
            layer[..., :-1] = random.standard_normal(layer[..., :-1].shape) * FIRST_GAIN / np.sqrt(layer.shape[-1])
            layer[..., -1] = 0.5
        layers[-1][..., -1] = start
        low, high = features.min(axis=1, keepdims=True), features.max(axis=1, keepdims=True)
        some = features[:, :: features.shape[1] // SURVEYED_CELLS + 1].copy()
        centre, sd = some.mean(axis=1, keepdims=True), some.std(axis=1, keepdims=True)
        # A rare feature would else be huge in its few cells, and each of those would jolt the training.
        unit = np.maximum(sd, np.maximum(high - centre, centre - low) / LARGEST_INPUT)
        network = cls(low, high, centre, (high > low + 1e-5) / np.maximum(unit, 0.03), layers)

        rows = np.ascontiguousarray(features.T)
        presentations = epochs * len(members[0])
        batch = max(1, min(batch // min(len(members), 2), int(presentations / fewest_steps)))
        steps = int(presentations / batch)
        schedule = np.stack([_shuffled(cells, (steps, batch), random) for cells in members], axis=1)
        noise = random.standard_normal((batch + NOISE_OFFSETS, len(features)), np.float32) * np.float32(input_noise)
        shifts, gain = noise - (centre * network.gain).T, network.gain.T
        inputs = np.ones((len(members), batch, len(features) + 1), np.float32)
        descents = [descent_rule() for _ in layers]
        for step, cells in enumerate(schedule):
            drawn = rows.take(cells, axis=0)
            drawn *= gain
            np.add(drawn, shifts[step % NOISE_OFFSETS :][:batch], out=inputs[..., :-1])
            outputs, activations, derivatives = forward(layers, inputs.mT)
            gradients = backward(layers, activations, derivatives, loss_gradient(outputs, cells))
            rate = peak_rate * min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps))
            for layer, descent, gradient, its_inputs in zip(layers, descents, gradients, activations, strict=True):
                layer *= 1 - rate * weight_decay
                layer -= rate * descent.direction(gradient, its_inputs)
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


def backward(layers: list[Floats], activations: list[Floats], derivatives: list[Floats], slope: Floats) -> list[Floats]:
    """Each layer's gradient, from `slope`, the loss's gradient by the outputs."""
    gradients = []
    for index in reversed(range(len(layers))):
        gradients.append(slope @ activations[index].mT)
        if index:
            slope = layers[index][..., :-1].mT @ slope
            slope *= derivatives[index - 1]
    return gradients[::-1]


def _shuffled(cells: Ints, shape: tuple[int, int], random: np.random.Generator) -> Ints:
    epochs = [random.permutation(cells) for _ in range(shape[0] * shape[1] // len(cells) + 1)]
    return np.resize(np.concatenate(epochs), shape)
