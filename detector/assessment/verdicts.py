"""A score for each phone and, where it is low, what was heard in its place."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..bundle import Bundle
from ..errors import BundleError, LabelError
from ..manifest import ScorerSettings
from ..phone_scores import Difference, Labelled
from ..phonology import Phone, parse_phone
from .advice import advice
from .conventions import Conventions, conventions_of
from .measurements import INPUTS_VERSION, Hearing, Measurements, measure
from .sounds import HEIGHTS, TRAITS, Sounds, sounds_of

INPUT_NAME, OUTPUT_NAMES = "measurements", ("general", "experts")
LEFT_OUT = "left out"
NOT_UNDERSTOOD = "label not understood"
# These follow from other features, which say the same more plainly.
_IMPLIED = {"anterior", "high_specified"}
_FINER_TRAITS = ("long", "nasalised", "trill", "tap", "diphthong", "interdental", "labiodental", *HEIGHTS)
_EXPERT_SHARE = 0.8
_SILENT = 0.1  # A probability of speech.
_RULE_MARGIN = -3.6
_RULE_MARGIN_PER_DISTANCE = 0.45
_IN_ENGLISH = {
    "i": "iː",
    "u": "uː",
    "ɑ": "ɑː",
    "ɔ": "ɔː",
    "ɜ": "ɜː",
    "pʰ": "p",
    "tʰ": "t",
    "kʰ": "k",
    "tʃʰ": "tʃ",
}


class Verdict(NamedTuple):
    score: float
    heard: str
    note: str = ""
    differences: tuple[Difference, ...] = ()


class Judge:
    """With no bundle, or one with no scorer, a rule stands in for the learned one."""

    def __init__(self, sounds: Sounds, bundle: Bundle | None = None) -> None:
        self.sounds = sounds
        own = bundle.manifest.scorer if bundle else None
        self._bundle = bundle if own and own.inputs_version == INPUTS_VERSION else None
        self.settings = own if own and self._bundle else ScorerSettings()

    @classmethod
    def of(cls, bundle: Bundle) -> "Judge":
        manifest = bundle.manifest
        confused = manifest.scorer.confused if manifest.scorer else ()
        return cls(sounds_of(manifest.phones, manifest.phone_shares, confused), bundle)

    def verdicts(self, hearing: Hearing, phones: Sequence[Labelled], language: str | None) -> list[Verdict]:
        """Each speaker's phones are weighed against that speaker's others."""
        verdicts = [Verdict(np.nan, "", NOT_UNDERSTOOD)] * len(phones)
        speakers: dict[str, dict[int, Phone]] = {}
        for index in sorted(range(len(phones)), key=lambda index: phones[index].start):
            try:
                parsed = parse_phone(phones[index].label)
            except LabelError:
                continue
            speakers.setdefault(getattr(phones[index], "speaker", ""), {})[index] = parsed
        for own in speakers.values() if hearing.frame_count else ():
            meant = list(own.values())
            conventions = conventions_of(meant, language)
            spans_s = np.array([(phones[index].start, phones[index].end) for index in own], float)
            measured = measure(hearing, self.sounds, meant, spans_s, conventions)
            for index, verdict in zip(own, self._judge(measured, meant, conventions), strict=True):
                verdicts[index] = verdict if verdict.note else verdict._replace(heard=phones[index].label)
        return verdicts

    def _judge(
        self, measured: Measurements, meant: list[Phone], conventions: Conventions
    ) -> Iterator[Verdict]:
        settings = self.settings
        threshold, (scores, experts) = settings.threshold, self._scores(measured)
        if conventions.language in settings.expert_languages:
            threshold = settings.expert_threshold
            scores = with_experts(scores, experts, settings.threshold, threshold)
        # The scorer is lenient where all is unclear, but only a stop beside speech may be silent.
        speech = 1 - measured.heard[:, 0]
        may_be_silent = np.array(["stop" in phone.features for phone in meant]) & (speech.max() > _SILENT)
        scores = np.where((speech < _SILENT) & ~may_be_silent, np.minimum(scores, speech), scores)
        scores = np.where(measured.can_be_noted, scores, np.maximum(scores.astype(float), threshold))
        for row, (phone, sound_score) in enumerate(zip(meant, scores.tolist(), strict=True)):
            length_score = 1.0
            if conventions.judges_length(phone, measured.is_final[row]):
                length_score = self._length_score(measured.length_inputs[row], phone, threshold)
            score = min(sound_score, length_score)
            if score >= threshold:
                yield Verdict(score, "")
            elif sound_score < threshold and measured.is_absent[row]:
                yield Verdict(score, "", LEFT_OUT, (Difference("speech", False, 1 - score),))
            else:
                is_long = ("long" in phone.traits) != (length_score < threshold)
                if sound_score < threshold:
                    label = _spelled(self.sounds.names[measured.rivals[row]], is_long, conventions)
                else:
                    label = phone.ipa + "ː" if is_long else _shortened(phone)
                traits = (measured.heard[row] @ self.sounds.traits).tolist()
                yield mistaken(phone, label, score, dict(zip(TRAITS, traits, strict=True)))

    def _scores(self, measured: Measurements) -> list[np.ndarray]:
        """[phones] for any language, and as the experts would score their learners."""
        if self._bundle is None:
            rivals = zip(measured.targets, measured.rivals, strict=True)
            distances = np.array([min(target.distances[rival], 3) for target, rival in rivals])
            return [_sigmoid(measured.margins - _RULE_MARGIN - _RULE_MARGIN_PER_DISTANCE * distances)] * 2
        session = self._bundle.scorer
        try:
            outputs = session.run(None, {INPUT_NAME: measured.inputs})
            return [each.reshape(len(measured.inputs)).clip(0, 1) for each in (outputs[0], outputs[-1])]
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            cause = str(error).splitlines()[0]
            raise BundleError(
                f"{self._bundle.folder}: its scorer doesn't fit its manifest: {cause}"
            ) from None

    def _length_score(self, inputs: np.ndarray, phone: Phone, threshold: float) -> float:
        """It reaches the threshold just where the length is surely the other one."""
        settings = self.settings
        length = settings.vowel_length if phone.is_vowel else settings.consonant_length
        odds = float(inputs @ length.weights)
        slack = odds - length.surely_short if "long" in phone.traits else length.surely_long - odds
        return float(_sigmoid(2 * slack + np.log(threshold / (1 - threshold))))


def with_experts(
    general: np.ndarray, experts: np.ndarray, threshold: float, expert_threshold: float
) -> np.ndarray:
    """Experts forgive an accent, but a plain mistake in fluent speech must still get a note."""
    scores = _EXPERT_SHARE * experts + (1 - _EXPERT_SHARE) * general
    ceiling = expert_threshold - (threshold - general) * (1 - _EXPERT_SHARE)
    return np.where(general < threshold, np.minimum(scores, ceiling), scores).clip(0, 1)


def mistaken(meant: Phone, label: str, score: float, probabilities: Mapping[str, float]) -> Verdict:
    """`probabilities` are those of the traits that were heard."""
    heard = parse_phone(label)
    names = sorted((meant.features ^ heard.features) - _IMPLIED)
    names = names or [name for name in _FINER_TRAITS if name in meant.traits ^ heard.traits]
    differences = [
        Difference(
            name, found, abs(probabilities[name] - (not found)) if name in probabilities else 1 - score
        )
        for name in names or sorted(meant.traits ^ heard.traits)
        for found in [name in heard.traits]
    ]
    # What was heard in its place comes first, as it tells the speaker more.
    differences.sort(key=lambda each: (not each.heard, -each.probability))
    note = ": ".join(filter(None, [f"sounded like {label}", advice(meant, heard)]))
    return Verdict(score, label, note, tuple(differences))


def _spelled(sound: str, is_long: bool, conventions: Conventions) -> str:
    """As the target's language would write it."""
    if conventions.language == "en":
        return _IN_ENGLISH.get(sound, sound)
    return sound + "ː" * (is_long and conventions.judges_length(parse_phone(sound)))


def _shortened(phone: Phone) -> str:
    """Length may be written as a doubled letter."""
    return phone.ipa.replace("ː", "") if "ː" in phone.ipa else phone.base


def _sigmoid(log_odds: np.ndarray | float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
