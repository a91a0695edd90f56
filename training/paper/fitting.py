"""Training one network until its validation loss stops falling."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from .method import NetworkSettings, WindowSettings
from .network import Network
from .windows import Windows

MAX_VALIDATION_EXAMPLES = 2000
_SCORING_BATCH = 4096


@dataclass(frozen=True)
class LabelledWindows:
    """Labelled windows. Those of one `passage` may overlap or share words, so they stay on one side."""

    shards: Sequence[np.ndarray]
    positions: np.ndarray
    truth: np.ndarray
    passages: np.ndarray

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, chosen: np.ndarray) -> "LabelledWindows":
        return LabelledWindows(self.shards, self.positions[chosen], self.truth[chosen], self.passages[chosen])

    def windows(self, settings: WindowSettings) -> Windows:
        return Windows(self.shards, self.positions, settings)


@dataclass(frozen=True)
class Fit:
    network: Network
    steps: int


def fit_network(
    examples: LabelledWindows, window: WindowSettings, settings: NetworkSettings, rng: np.random.Generator
) -> Fit:
    """The network at its lowest loss on a share of the examples that is kept out of training."""
    training, validation = split_for_validation(examples, settings.validation_share, rng)
    parts = np.array_split(rng.permutation(len(training)), -(-len(training) // settings.batch_size))
    batches = [(training[part].windows(window), training.truth[part]) for part in parts]
    scaling = _scaling([windows for windows, _ in batches], settings.standardise)
    network = Network.untrained(*scaling, settings.hidden_units, settings.activation, rng)
    held_back, signs = validation.windows(window), np.where(validation.truth, -1, 1)

    patience_steps = min(settings.patience_steps, settings.patience_epochs * len(batches))
    best, lowest_loss = deepcopy(network), np.inf
    progress_step, progress_loss = 0, np.inf
    for step in descend(network, batches, settings, rng):
        if step % settings.check_steps and step < settings.max_steps:
            continue
        loss = np.logaddexp(0, signs * network.logits(held_back)).mean()
        if loss < lowest_loss:
            best, lowest_loss = deepcopy(network), loss
        if loss < progress_loss * (1 - settings.min_improvement):
            progress_step, progress_loss = step, loss
        elif step - progress_step >= patience_steps:
            break
    return Fit(best, step)


def score(networks: Sequence[Network], examples: LabelledWindows, window: WindowSettings) -> np.ndarray:
    """Logits [networks, examples]."""
    parts = np.array_split(np.arange(len(examples)), -(-len(examples) // _SCORING_BATCH))
    batches = (examples[part].windows(window) for part in parts)
    return np.hstack([[network.logits(windows) for network in networks] for windows in batches])


def split_for_validation(
    examples: LabelledWindows, share: float, rng: np.random.Generator
) -> tuple[LabelledWindows, LabelledWindows]:
    """Holds back whole passages, but for the one at which the share is reached."""
    passage = np.unique(examples.passages, return_inverse=True)[1]
    order = np.argsort(rng.permutation(passage.max() + 1)[passage], kind="stable")
    count = min(max(1, round(share * len(order))), MAX_VALIDATION_EXAMPLES)
    return examples[order[count:]], examples[order[:count]]


def descend(
    network: Network,
    batches: Sequence[tuple[Windows, np.ndarray]],
    settings: NetworkSettings,
    rng: np.random.Generator,
) -> Iterator[int]:
    """Improves the network in place, giving the number of each step once it is taken."""
    update = {"adadelta": _adadelta, "adam": _adam, "sgd": _sgd}[settings.optimizer]
    states = [np.zeros((2, *parameter.shape), np.float32) for parameter in network.parameters]
    for step in range(1, settings.max_steps + 1):
        gradients = network.gradients(*batches[step % len(batches)], settings.dropout, rng)
        for parameter, gradient, state in zip(network.parameters, gradients, states, strict=True):
            parameter -= settings.learning_rate * update(gradient, state, step, settings.epsilon)
        yield step


def _scaling(batches: Sequence[Windows], standardise: bool) -> tuple[np.ndarray, np.ndarray]:
    count = sum(len(windows.order) for windows in batches)
    mean = np.sum([windows.sums for windows in batches], axis=0) / count
    if not standardise:
        return np.zeros_like(mean), np.ones_like(mean)
    mean_square = np.sum([windows.square_sums for windows in batches], axis=0) / count
    variance = mean_square - mean**2
    # An input that never varies has only rounding error for a variance.
    return mean, np.sqrt(np.where(variance > 1e-4 * mean_square + 1e-12, variance, 1))


# The decay rates are Keras's. Each function changes its state, and gives the direction of the step.
def _adadelta(gradient: np.ndarray, state: np.ndarray, step: int, epsilon: float) -> np.ndarray:
    gradient_power, step_power = state
    state *= 0.95
    gradient_power += 0.05 * gradient**2
    gradient *= np.sqrt((step_power / 0.95 + epsilon) / (gradient_power + epsilon))
    step_power += 0.05 * gradient**2
    return gradient


def _adam(gradient: np.ndarray, state: np.ndarray, step: int, epsilon: float) -> np.ndarray:
    momentum, power = state
    momentum += 0.1 * (gradient - momentum)
    power += 0.001 * (gradient**2 - power)
    return (1 - 0.999**step) ** 0.5 / (1 - 0.9**step) * momentum / (np.sqrt(power) + epsilon)


def _sgd(gradient: np.ndarray, state: np.ndarray, step: int, epsilon: float) -> np.ndarray:
    return gradient
