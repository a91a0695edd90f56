"""Utterances as the phone network hears them, with the phones that were meant and how well each was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from phonoscope.alignment.aligner import WORD_BREAK, align_evidence
from phonoscope.alignment.phone_evidence import PhoneEvidence, phone_evidence
from phonoscope.assessment.conventions import conventions_of
from phonoscope.assessment.measurements import PAUSE_S, Hearing, Measurements, measure
from phonoscope.assessment.sounds import Sounds
from phonoscope.bundle import Bundle
from phonoscope.errors import CorpusError, LabelError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import read_phones
from phonoscope.formats.tiers import Interval
from phonoscope.inference.live_network import FRONT_ENDS
from phonoscope.phonology import Phone, parse_phone
from phonoscope.progress import track
from phonoscope.text.words import Word
from phonoscope.timing import HOP_S, SAMPLE_RATE

from ..corpora.corpus import Recording
from ..data.acoustics import played_faster
from ..data.examples import NOT_SAID_S
from ..data.learners import SCORES_NAME, LearnerRecording
from ..data.surroundings import NOTHING_RECORDED, Surroundings
from ..transcription.examples import tuning_examples

BEST_EXPERT_SCORE = 2.0
_LONGEST_S = 12.0
_ROOMS = 12
_SPEEDS = 0.9, 1.2

# Each word's phones, with how well each was said, from 0 to 1.
Words = list[list[tuple[Phone, float]]]


@dataclass(frozen=True)
class Take:
    evidence: PhoneEvidence
    words: Words
    language: str | None
    speaker: str

    @property
    def phones(self) -> list[Phone]:
        return [phone for word in self.words for phone, _ in word]

    @property
    def goodness(self) -> np.ndarray:
        return np.array([goodness for word in self.words for _, goodness in word])

    def measured(self, bundle: Bundle, sounds: Sounds) -> Measurements | None:
        """As `assess` would align and measure it. None if its phones don't fit into its audio."""
        words = [Word("", tuple(phone.ipa for phone, _ in word)) for word in self.words]
        try:
            aligned = align_evidence(self.evidence, words, bundle, must_fit=False).phones
        except LabelError:
            return None
        hearing = Hearing(lambda first, last: self.evidence.phones[first:last], len(self.evidence))
        spans_s = np.array([(each.start, each.end) for each in aligned])
        return measure(hearing, sounds, self.phones, spans_s, conventions_of(self.phones, self.language))


def learners_takes(bundle: Bundle, learners: Sequence[LearnerRecording]) -> list[Take]:
    scored = [*map(scored_words, learners)]  # A mistake in the table shows before any audio is read.
    return [
        Take(phone_evidence(bundle, [read_speech(each.audio)]), words, each.row.get("language"), each.speaker)
        for each, words in zip(track(learners, "Listening to the learners"), scored, strict=True)
    ]


def scored_words(learner: LearnerRecording) -> Words:
    try:
        words = [[*map(parse_phone, word.split())] for word in learner.row["phones"].split(WORD_BREAK)]
        scores = [float(each) for each in learner.row["scores"].replace(WORD_BREAK, " ").split()]
    except (LabelError, ValueError) as error:
        raise CorpusError(f"{SCORES_NAME}: {learner.row['file']}: {error}") from None
    if not 0 < len(scores) == sum(map(len, words)) or not all(
        0 <= each <= BEST_EXPERT_SCORE for each in scores
    ):
        raise CorpusError(f"{SCORES_NAME}: {learner.row['file']}: needs a score from 0 to 2 for each phone")
    rest = iter(scores)
    return [[(phone, next(rest) / BEST_EXPERT_SCORE) for phone in word] for word in words if word]


def plain_takes(bundle: Bundle, recordings: Sequence[Recording], rng: np.random.Generator) -> Iterator[Take]:
    """At another speed, which makes a voice that the network knows less familiar."""
    for recording, samples, phones in _readable(recordings):
        evidence = phone_evidence(bundle, [played_faster(samples, rng.uniform(*_SPEEDS))])
        yield Take(evidence, _phrases(phones), recording.language, recording.speaker)


def field_takes(bundle: Bundle, recordings: Sequence[Recording], seed: int) -> Iterator[Take]:
    """In noise and rooms, slowed, and as single words, since that is how people practise."""
    front_end = FRONT_ENDS[next(iter(bundle.manifest.networks.values())).front_end.name]
    surroundings = Surroundings(NOTHING_RECORDED, front_end, seed, _ROOMS)
    # Each example carries its speaker where it would its language.
    read = [(samples, phones, each.speaker) for each, samples, phones in _readable(recordings)]
    languages = {each.speaker: each.language for each in recordings}
    for each in tuning_examples(bundle, track(read, "Making single words"), surroundings, seed):
        if each.phones:
            phones, boundaries = softmax(each.logits[:, :-1], 1), each.logits[:, -1].copy()
            evidence = PhoneEvidence(phones, boundaries, len(phones) * HOP_S)
            yield Take(evidence, _phrases(each.phones), languages[each.language], each.language)


def _readable(recordings: Sequence[Recording]) -> Iterator[tuple[Recording, np.ndarray, list[Interval]]]:
    """The start of each, as far as its labels are understood."""
    for recording in track(recordings, "Listening to the corpus"):
        phones = []
        for phone in read_phones(recording.grid):
            try:
                parse_phone(phone.label)
            except LabelError:
                end_s = phone.start
                break
            if (end_s := phone.start) > _LONGEST_S:
                break
            phones += [phone] * (phone.end - phone.start >= NOT_SAID_S)
            end_s = _LONGEST_S + phone.end
        if phones:
            yield recording, read_speech(recording.audio)[: int(end_s * SAMPLE_RATE)], phones


def _phrases(phones: Sequence[Interval]) -> Words:
    words: Words = [[(parse_phone(phones[0].label), 1.0)]]
    for before, phone in pairwise(phones):
        if phone.start - before.end > PAUSE_S:
            words.append([])
        words[-1].append((parse_phone(phone.label), 1.0))
    return words
