"""Train the MOREL network with Keras on JAX. Importing this module imports both."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import NetworkOptions
from methylfill.filling.methods.morel.network import MorelNetwork


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    """Set variables for a moment only: the caller's program, and what it starts, must not inherit them."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


# Keras reads its variable on import, and JAX on first use. XLA's sums depend on the size of its pool, so each network
# gets one thread.
with _environment(KERAS_BACKEND="jax", PJRT_NPROC="1"):
    import jax
    import keras

    CPU = jax.devices("cpu")[0]

# For up to 16 inputs. Adam moves every weight by about this much, so a wider network takes smaller steps.
LEARNING_RATE = 0.03
OUTPUT_SCALE = 0.1
HELD_OUT = 0.1
PATIENCE = 3
RATE_CUTS = 3
# An epoch of a small training set is repeated up to this many steps, or it would end before it had begun to learn.
FEWEST_STEPS = 40


def train_all(examples: Iterable[tuple[Floats, Floats]], options: NetworkOptions) -> list[MorelNetwork]:
    if keras.backend.backend() != "jax":
        raise MethylfillError(
            f"morel-dnn runs Keras on JAX, and this program has loaded it on {keras.backend.backend()}. "
            "Set KERAS_BACKEND=jax before Keras is imported."
        )
    # Keras builds its objects on this thread; the compiled step is then safe to call from any.
    jobs = ((x, y, _trainer(x.shape[1], y.shape[1])) for x, y in examples)
    return list(thread_map(lambda job: _train(*job, options), jobs))


def _width(inputs: int, outputs: int) -> int:
    return (inputs + outputs) // 2 + 1


@cache
def _trainer(inputs: int, outputs: int) -> tuple[Callable[..., Any], list[Any]]:
    """A compiled step of Adam, and Adam's first state."""

    # Each array that Keras made for itself would cost a compilation. The real first weights come from NumPy.
    def blank(shape: tuple[int, ...], dtype: str) -> Any:
        return np.zeros(shape, dtype)

    def dense(units: int, activation: str | None) -> Any:
        return keras.layers.Dense(units, activation, kernel_initializer=blank, bias_initializer=blank, dtype="float32")

    with jax.default_device(CPU):
        model = keras.Sequential([keras.Input((inputs,)), dense(_width(inputs, outputs), "relu"), dense(outputs, None)])
        adam = keras.optimizers.Adam(LEARNING_RATE * min(1, 4 / inputs**0.5))
        adam.build(model.trainable_variables)

    def loss(weights: Any, features: Any, targets: Any) -> Any:
        return keras.losses.mean_absolute_error(targets, model.stateless_call(weights, [], features)[0]).mean()

    def step(weights: Any, state: Any, features: Any, targets: Any) -> Any:
        return adam.stateless_apply(state, jax.grad(loss)(weights, features, targets), weights)

    return jax.jit(step), [np.asarray(variable.value) for variable in adam.variables]


def _train(
    features: Floats, targets: Floats, trainer: tuple[Callable[..., Any], list[Any]], options: NetworkOptions
) -> MorelNetwork:
    (step, state), random = trainer, np.random.default_rng(options.seed)
    inputs, outputs = features.shape[1], targets.shape[1]
    width = _width(inputs, outputs)

    def he_uniform(rows: int, columns: int) -> Floats:
        return np.asarray(random.uniform(-1, 1, (rows, columns)) * np.sqrt(6 / rows), np.float32)

    centre, offset = features.mean(axis=0), targets.mean(axis=0)
    into = _conditioning(features - centre)
    x, y = (features - centre) @ into, targets - offset
    held_out, training = np.split(random.permutation(len(x)), [max(1, int(HELD_OUT * len(x)))])
    steps = max(len(training) // options.batch_size, FEWEST_STEPS)

    weights: Any = [he_uniform(inputs, width), np.zeros(width, np.float32)]
    weights += [he_uniform(width, outputs) * OUTPUT_SCALE, np.zeros(outputs, np.float32)]
    best, lowest, waited, cuts = weights, np.inf, 0, 0
    with jax.default_device(CPU):
        for _ in range(options.epochs):
            for batch in np.resize(random.permutation(training), (steps, options.batch_size)):
                weights, state = step(weights, state, x[batch], y[batch])
            reached = [np.asarray(layer) for layer in weights]
            error = float(np.abs(MorelNetwork(*reached)(x[held_out]) - y[held_out]).mean())
            waited = 0 if error < 0.999 * lowest else waited + 1
            if error < lowest:
                best, lowest = reached, error
            if waited == PATIENCE:
                if cuts == RATE_CUTS:
                    break
                waited, cuts = 0, cuts + 1
                # Adam's variables start with its step count and its learning rate.
                state = [state[0], np.asarray(state[1]) / 3, *state[2:]]
    hidden = into @ best[0]
    return MorelNetwork(hidden, best[1] - centre @ hidden, best[2], best[3] + offset)


def _conditioning(deviations: Floats) -> Floats:
    """Samples are nearly collinear, which stalls gradient descent. This map eases that, and folds into the weights."""
    variances, axes = np.linalg.eigh(deviations.T.astype(np.float64) @ deviations / len(deviations))
    variances = variances.clip(1e-6)
    return np.asarray(axes * (variances * variances[-1]) ** -0.25, np.float32)
