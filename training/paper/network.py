"""The paper's feed-forward classifier: its forward pass and its gradients.

It is NumPy, not Keras, because a grid fits hundreds of these small networks, and Keras spends longer on
setting each one up than most need to train. A test holds every step to what Keras computes.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit

from phonoscope.files import atomic_write

from .products import product
from .windows import Windows

# Past this softplus is 0 or the identity in float32, and its gradients would underflow, which is slow.
_SOFTPLUS_LIMIT = 20


def _softplus(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    slopes = np.clip(inputs, -_SOFTPLUS_LIMIT, _SOFTPLUS_LIMIT)
    np.exp(slopes, out=slopes)
    outputs = slopes + 1
    slopes /= outputs
    return np.maximum(np.log(outputs, out=outputs), inputs, out=outputs), slopes


def _relu(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.maximum(inputs, 0), (inputs > 0).astype(np.float32)


def _tanh(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    outputs = np.tanh(inputs)
    return outputs, 1 - outputs**2


# Each gives its outputs and their slopes.
ACTIVATIONS = {"softplus": _softplus, "relu": _relu, "tanh": _tanh}


@dataclass(frozen=True)
class Network:
    """Layers of `kernels` [inputs, units] and `biases` [units], which read `(window - mean) / deviation`."""

    mean: np.ndarray
    deviation: np.ndarray
    kernels: list[np.ndarray]
    biases: list[np.ndarray]
    activation: str

    @classmethod
    def untrained(
        cls,
        mean: np.ndarray,
        deviation: np.ndarray,
        hidden_units: tuple[int, ...],
        activation: str,
        rng: np.random.Generator,
    ) -> "Network":
        """Glorot's uniform weights and zero biases, as in TensorFlow."""
        shapes = list(pairwise([len(mean), *hidden_units, 1]))
        kernels = [
            (rng.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape))).astype(np.float32) for shape in shapes
        ]
        biases = [np.zeros(units, np.float32) for _, units in shapes]
        return cls(mean.astype(np.float32), deviation.astype(np.float32), kernels, biases, activation)

    @property
    def parameters(self) -> list[np.ndarray]:
        return self.kernels + self.biases

    def logits(self, windows: Windows) -> np.ndarray:
        """One for each position, in the order in which the windows were asked for."""
        (kernel, bias), *later_layers = self.unscaled_layers()
        values = windows.times(kernel) + bias
        for kernel, bias in later_layers:
            values = product(ACTIVATIONS[self.activation](values)[0], kernel) + bias
        logits = np.empty(len(values), np.float32)
        logits[windows.order] = values[:, 0]
        return logits

    def gradients(
        self, windows: Windows, truth: np.ndarray, dropout: float, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """Of the mean cross-entropy, for each of `parameters`."""
        (kernel, bias), *later_layers = self.unscaled_layers()
        values = windows.times(kernel)
        values += bias
        layers = []
        for kernel, bias in later_layers:
            outputs, slopes = ACTIVATIONS[self.activation](values)
            kept = _dropout_factors(outputs.shape, dropout, rng)
            outputs *= kept
            slopes *= kept
            layers.append((kernel, outputs, slopes))
            values = product(outputs, kernel)
            values += bias

        errors = (expit(values) - truth[windows.order, None]) / len(truth)
        kernels, biases = [], [errors.sum(axis=0)]
        for kernel, outputs, slopes in reversed(layers):
            kernels.append(product(outputs, errors, transpose_left=True))
            errors = product(errors, kernel.T)
            errors *= slopes
            biases.append(errors.sum(axis=0))
        first = windows.transposed_times(errors)
        first -= np.outer(self.mean, biases[-1])
        first /= self.deviation[:, None]
        return [first, *reversed(kernels), *reversed(biases)]

    def unscaled_layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Kernels and biases that read raw windows, with the scaling taken into the first layer."""
        kernel = self.kernels[0] / self.deviation[:, None]
        first = kernel, self.biases[0] - product(self.mean[None], kernel)[0]
        return [first, *zip(self.kernels[1:], self.biases[1:], strict=True)]

    def save(self, path: Path) -> None:
        with atomic_write(path, "wb") as file:
            np.savez(file, self.activation, self.mean, self.deviation, *self.parameters)

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as arrays:
            activation, mean, deviation, *parameters = arrays.values()
        layers = len(parameters) // 2
        return cls(mean, deviation, parameters[:layers], parameters[layers:], str(activation))


def _dropout_factors(shape: tuple[int, ...], dropout: float, rng: np.random.Generator) -> np.ndarray:
    """Sixteen random bits a unit are enough, and several times quicker than a random float."""
    size = int(np.prod(shape))
    bits = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size].reshape(shape)
    return np.multiply(bits >= round(dropout * 2**16), 1 / (1 - dropout), dtype=np.float32)
