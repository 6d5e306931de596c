"""boost's gradients against finite differences, and its calibration against known errors."""

import numpy as np
import pytest

from methylfill.filling.boost.corrector import Corrector
from methylfill.filling.boost.examples import Examples
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.loss import SCALE_LOSS_WEIGHT, Loss
from methylfill.filling.network import backward, forward


def finite_differences(function, array, step=1e-6):
    found = np.empty_like(array)
    for index in np.ndindex(array.shape):
        array[index] += step
        above = function()
        array[index] -= 2 * step
        found[index] = (above - function()) / (2 * step)
        array[index] += step
    return found


def test_backpropagation_gives_the_gradient():
    random = np.random.default_rng(0)
    layers = [random.normal(size=shape) for shape in ((2, 5, 4), (2, 3, 6), (2, 2, 4))]
    inputs, slope = random.normal(size=(2, 4, 7)), random.normal(size=(2, 2, 7))
    gradients = backward(layers, *forward(layers, inputs)[1:], slope)
    for layer, gradient in zip(layers, gradients, strict=True):
        expected = finite_differences(lambda: (forward(layers, inputs)[0] * slope).sum(), layer)
        np.testing.assert_allclose(gradient, expected, atol=1e-5)


def test_the_loss_is_huber_for_the_correction_and_laplace_for_its_scale():
    random = np.random.default_rng(0)
    target, weight, outputs = random.normal(size=30), random.uniform(1, 2, 30), random.normal(0, 0.5, (1, 2, 30))
    correction, log_scale = outputs[0]
    gradient = Loss(target, weight, huber=0.5).gradient(outputs, np.arange(30)[None])[0]

    def huber():
        size, precision = np.abs(correction - target), np.exp(-log_scale)
        return np.where(size < 0.5, size**2 / 2, 0.5 * (size - 0.25)) @ (weight * precision / precision.mean())

    def laplace():
        return SCALE_LOSS_WEIGHT * (log_scale + np.abs(correction - target) / np.exp(log_scale)).sum()

    np.testing.assert_allclose(gradient[0], finite_differences(huber, correction), atol=1e-5)
    np.testing.assert_allclose(gradient[1], finite_differences(laplace, log_scale), atol=1e-5)


def cells(noisy):
    count, half = len(noisy), np.full(len(noisy), 0.5, np.float32)
    return FeatureTable.of(np.zeros(count, int), np.arange(count), half, half / 10, half, {"noisy": noisy})


def test_errors_are_calibrated_and_held_out_cells_are_as_hard_as_the_gaps():
    random, count = np.random.default_rng(0), 8000
    noisy = random.random(count) < 0.25
    truth = (0.5 + np.where(noisy, 0.08, 0.02) * random.normal(size=count)).astype(np.float32)
    examples = Examples(cells(noisy), truth, np.ones(count, np.float32), np.zeros(count, int), np.arange(count) % 5)
    corrector, held_out = Corrector.fit(examples, cells(np.arange(1000) < 900), True, 0.08, random)
    np.testing.assert_allclose(corrector.apply(cells(np.array([True, False])))[1], [0.08, 0.02], rtol=0.1)
    rmse = np.sqrt(np.square(held_out.truth - held_out.estimate).mean())
    assert rmse == pytest.approx(np.sqrt(0.9 * 0.08**2 + 0.1 * 0.02**2), rel=0.1)


def test_without_examples_the_base_stands_with_a_wide_error():
    corrector, held_out = Corrector.fit(None, cells(np.ones(3, bool)), True, 1, np.random.default_rng(0))
    values, errors = corrector.apply(cells(np.ones(3, bool)))
    assert held_out is None
    np.testing.assert_allclose(values, 0.5)
    assert (errors > 0.05).all()
