"""From learners' and corpus recordings to `scorer.onnx` and its settings."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from onnx import compose
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import HistGradientBoostingRegressor, VotingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from phonoscope.assessment.conventions import conventions_of
from phonoscope.assessment.measurements import INPUTS_VERSION
from phonoscope.assessment.sounds import Sounds
from phonoscope.assessment.verdicts import INPUT_NAME, OUTPUT_NAMES, with_experts
from phonoscope.bundle import Bundle, open_session
from phonoscope.errors import BundleError, CorpusError
from phonoscope.manifest import ScorerSettings
from phonoscope.progress import track

from ..corpora.corpus import Recording
from ..data.learners import LearnerRecording
from ..data.utterances import in_turn
from .contrasts import confused_sounds, fit_length
from .mistakes import Mistakes, as_from_text
from .takes import Take, field_takes, learners_takes, plain_takes

RIGHT = 0.9  # Experts' 1.8 of 2.
# The shares of right phones that may get a note. Some of a corpus's automatic labels really are wrong.
_FALSE_NOTES = {"learners": 0.025, "corpus": 0.04}
_UNHEARD_RECORDINGS, _FAMILIAR_RECORDINGS = 300, 900
_FEWEST_LEARNERS = 50  # Recordings in a language.
_CHECKED_SHARE = 0.25  # Of speakers, on whom the threshold is chosen.
_EXPORT_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Rows:
    """Arrays with a row for each phone."""

    inputs: np.ndarray
    goodness: np.ndarray
    can_be_noted: np.ndarray
    speakers: np.ndarray
    sources: np.ndarray  # A key of _FALSE_NOTES, or empty for rows that set no threshold.


def train_scorer(
    bundle: Bundle,
    learners: Sequence[LearnerRecording],
    recordings: Sequence[Recording],
    seed: int,
    familiar: Sequence[Recording] = (),
) -> tuple[bytes, ScorerSettings]:
    """The network never trained on `recordings`. It is surer of `familiar` ones, so they set no threshold."""
    rng = np.random.default_rng(seed)
    recordings = in_turn(recordings, lambda each: each.language, rng)[:_UNHEARD_RECORDINGS]
    familiar = in_turn(familiar, lambda each: each.language, rng)[:_FAMILIAR_RECORDINGS]
    scored = learners_takes(bundle, learners)
    unheard = [*plain_takes(bundle, recordings, rng), *field_takes(bundle, recordings, seed)]
    known = [*plain_takes(bundle, familiar, rng)]
    settings = _contrast_settings(bundle, unheard + known)
    languages = Counter(conventions_of(take.phones, take.language).language for take in scored)
    common = tuple(sorted(code for code, count in languages.items() if code and count >= _FEWEST_LEARNERS))
    settings = msgspec.structs.replace(settings, expert_languages=common)
    return _fit_scorer(_rows(bundle, settings, scored, unheard, known, rng), settings, seed)


def _fit_scorer(rows: Rows, settings: ScorerSettings, seed: int) -> tuple[bytes, ScorerSettings]:
    """One model of every row, and one of the experts' alone, who are far kinder than a wrong label is."""
    rng, checked = np.random.default_rng(seed), np.zeros(len(rows.inputs), bool)
    for source in _FALSE_NOTES:
        speakers = rng.permutation(np.unique(rows.speakers[rows.sources == source]))
        checked |= np.isin(rows.speakers, speakers[: round(_CHECKED_SHARE * len(speakers))])
    is_expert = rows.sources == "learners"
    if not is_expert.any():
        raise CorpusError("no learner's phones fit into their recording")
    general, trial, experts = (
        _fit(rows.inputs[kept], rows.goodness[kept], seed)
        for kept in track([~checked, is_expert & ~checked, is_expert], "Training the scorer")
    )

    def threshold_of(scores: np.ndarray, source: str) -> float:
        right = checked & (rows.sources == source) & (rows.goodness >= RIGHT)
        if not right.any():
            return ScorerSettings().threshold
        found = np.quantile(np.where(rows.can_be_noted, scores, 1)[right], _FALSE_NOTES[source])
        return round(float(np.clip(found, 0.2, 0.8)), 3)

    scores, expected = general.predict(rows.inputs), trial.predict(rows.inputs)
    threshold = threshold_of(scores, "corpus")
    expert_threshold = threshold_of(with_experts(scores, expected, threshold, 0), "learners")
    settings = msgspec.structs.replace(settings, threshold=threshold, expert_threshold=expert_threshold)
    return _export([general, experts], rows.inputs[::20]), settings


def _contrast_settings(bundle: Bundle, takes: Sequence[Take]) -> ScorerSettings:
    sounds = Sounds(bundle.manifest.phones, bundle.manifest.phone_shares, ())
    right = [
        (take, measured)
        for take in track(takes, "Comparing sounds")
        if (measured := take.measured(bundle, sounds))
    ]
    if not right:
        raise CorpusError("the scorer needs recordings whose labels are understood")
    return ScorerSettings(
        INPUTS_VERSION,
        confused=confused_sounds(right, sounds),
        vowel_length=fit_length(right, of_vowels=True),
        consonant_length=fit_length(right, of_vowels=False),
    )


def _rows(
    bundle: Bundle,
    settings: ScorerSettings,
    scored: list[Take],
    unheard: list[Take],
    known: list[Take],
    rng: np.random.Generator,
) -> Rows:
    sounds = Sounds(bundle.manifest.phones, bundle.manifest.phone_shares, settings.confused)
    # Mistakes in learners' good sentences bring in children's voices.
    good = [as_from_text(take) for take in scored if take.goodness.min() >= RIGHT]
    mistakes = Mistakes([*unheard, *known, *good], sounds, rng)
    takes: list[tuple[Take, str]] = [(take, "learners") for take in scored]
    takes += [(mistakes.made_in(take), "corpus") for take in unheard]
    takes += [(mistakes.made_in(take), "") for take in known + good]
    parts = [
        (
            measured.inputs,
            take.goodness,
            measured.can_be_noted,
            *(np.full(len(measured.inputs), name) for name in (take.speaker, source)),
        )
        for take, source in track(takes, "Measuring phones")
        if (measured := take.measured(bundle, sounds))
    ]
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def _fit(inputs: np.ndarray, goodness: np.ndarray, seed: int) -> VotingRegressor:
    """Trees and a small network err differently, so their mean beats both."""
    trees = HistGradientBoostingRegressor(
        max_iter=250,
        learning_rate=0.05,
        min_samples_leaf=40,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    network = MLPRegressor(
        hidden_layer_sizes=(96, 32),
        alpha=0.05,
        batch_size=min(256, len(inputs)),
        max_iter=12,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = VotingRegressor([("trees", trees), ("network", make_pipeline(StandardScaler(), network))])
        return model.fit(inputs, goodness.astype(np.float32))


def _export(models: Sequence[VotingRegressor], inputs: np.ndarray) -> bytes:
    """One graph, with an output for each."""
    first, second = (
        compose.add_prefix(
            to_onnx(
                model,
                name="scorer",
                initial_types=[(INPUT_NAME, FloatTensorType([None, inputs.shape[1]]))],
                final_types=[(name, FloatTensorType([None, 1]))],
                target_opset={"": 17, "ai.onnx.ml": 3},
            ),
            f"{name}_",
            rename_inputs=False,
            rename_outputs=False,
        )
        for name, model in zip(OUTPUT_NAMES, models, strict=True)
    )
    for field in "node", "initializer", "output":
        getattr(first.graph, field).extend(getattr(second.graph, field))
    exported: bytes = first.SerializeToString()
    for model, scores in zip(
        models, open_session(exported).run(OUTPUT_NAMES, {INPUT_NAME: inputs}), strict=True
    ):
        difference = float(np.abs(scores.ravel() - model.predict(inputs)).mean())
        if not difference <= _EXPORT_TOLERANCE:
            raise BundleError(f"the exported scorer is {difference:.2g} from scikit-learn's")
    return exported
