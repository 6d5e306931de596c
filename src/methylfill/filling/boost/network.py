"""A tiny neural network that gives a correction and the log of its likely error. A few members share each product."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, spans

HIDDEN = (48, 24)
BATCH = 512
PEAK_RATE = 0.01
DECAY = 0.25
INPUT_NOISE = 0.35  # In SDs. It keeps the network from learning single CpGs by heart.
NOISE_OFFSETS = 61
ERROR_LOSS_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class TrainingSet:
    features: Floats  # features × cells
    target: Floats
    weight: Floats
    huber: float  # The loss is squared up to here, and absolute past it.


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
        """members × 2 × cells."""
        parts = [_forward(self.layers, self.inputs(features[:, span]))[-1] for span in spans(features.shape[1], 2048)]
        return np.concatenate(parts, axis=-1)

    @classmethod
    def train(cls, training: TrainingSet, members: Sequence[Ints], passes: float, random: np.random.Generator) -> Self:
        """Train one member on each list of cells, by Adam."""
        features = training.features
        sizes = (len(features), *HIDDEN, 2)
        shapes = [(len(members), outputs, inputs + 1) for inputs, outputs in pairwise(sizes)]
        weights, gradient, momentum, power = np.zeros((4, sum(np.prod(shapes, axis=1))), np.float32)
        layers, gradients = _views(weights, shapes), _views(gradient, shapes)
        for layer in layers[:-1]:
            layer[..., :-1] = random.standard_normal(layer[..., :-1].shape) / np.sqrt(layer.shape[-1])
        layers[-1][:, 1, -1] = np.log(np.abs(training.target).mean() + 1e-3)
        low, high, centre, spread = (
            summary(features, axis=1, keepdims=True) for summary in (np.min, np.max, np.mean, np.std)
        )
        network = cls(low, high, centre, (spread > 1e-5) / np.maximum(spread, 0.03), layers)

        rows = np.concatenate(
            [network.inputs(features[:, span]).T for span in spans(features.shape[1], 2048)],
            out=np.empty((features.shape[1], len(features) + 1), np.float32),
        )
        batch = BATCH // min(len(members), 2)
        steps = int(passes * len(members[0]) / batch)
        schedule = np.stack([_shuffled(cells, (steps, batch), random) for cells in members], axis=1)
        noise = random.standard_normal((batch + NOISE_OFFSETS, rows.shape[1]), np.float32) * np.float32(INPUT_NOISE)
        noise[:, -1] = 0
        weight = training.weight / np.float32(
            training.weight.mean() * min(training.huber, training.target.std() + 1e-3)
        )
        for step, cells in enumerate(schedule, 1):
            inputs = rows.take(cells, axis=0)
            inputs += noise[step % NOISE_OFFSETS :][:batch]
            activations = _forward(layers, inputs.transpose(0, 2, 1))
            slope = activations.pop()
            miss = slope[:, 0] - training.target[cells]
            slope[:, 0] = np.maximum(np.minimum(miss, training.huber), -training.huber) * weight[cells]
            # Cells that are predicted to be noisy teach the correction less.
            precision = np.exp(np.minimum(-slope[:, 1], 6))
            slope[:, 0] *= precision / precision.mean()
            # The slope of a Laplace log-likelihood, whose best scale is the mean absolute error.
            slope[:, 1] = ERROR_LOSS_SHARE * np.maximum(1 - np.abs(miss) * precision, -20)
            _backward(layers, activations, slope, gradients)
            rate = PEAK_RATE * min(step / (0.1 * steps), (steps - step + 1) / (0.9 * steps))
            # The small terms keep the averages of an idle unit out of float32's slow, tiniest range.
            momentum += 0.1 * (gradient - momentum) + 1e-12
            power += 0.01 * (np.square(gradient) - power) + 1e-12
            weights *= 1 - rate * DECAY
            weights -= (rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)) * momentum / (np.sqrt(power) + 1e-3)
        return network


def _shuffled(cells: Ints, shape: tuple[int, int], random: np.random.Generator) -> Ints:
    passes = [random.permutation(cells) for _ in range(shape[0] * shape[1] // len(cells) + 1)]
    return np.resize(np.concatenate(passes), shape)


def _views(flat: Floats, shapes: list[tuple[int, int, int]]) -> list[Floats]:
    parts = np.split(flat, np.cumsum(np.prod(shapes, axis=1))[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _forward(layers: list[Floats], inputs: Floats) -> list[Floats]:
    activations = [inputs]
    zeros = np.zeros(inputs.shape[-1], np.float32)  # NumPy compares with an array faster than with a number.
    for layer in layers[:-1]:
        hidden = np.empty((len(layer), layer.shape[1] + 1, inputs.shape[-1]), np.float32)
        np.matmul(layer, activations[-1], out=hidden[:, :-1])
        hidden[:, -1] = 1
        activations.append(np.maximum(hidden, zeros, out=hidden))
    return [*activations, layers[-1] @ activations[-1]]


def _backward(layers: list[Floats], activations: list[Floats], slope: Floats, gradients: list[Floats]) -> None:
    for index in reversed(range(len(layers))):
        np.matmul(slope, activations[index].transpose(0, 2, 1), out=gradients[index])
        if index:
            slope = layers[index][..., :-1].transpose(0, 2, 1) @ slope
            slope *= activations[index][:, :-1] > 0
