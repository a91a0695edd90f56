"""Aligns a whole transcript: turns or timed utterances, of one speaker or several."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..bundle import Bundle, Model, load_bundle
from ..detection import speech_blocks
from ..errors import LabelError, SettingsError
from ..formats.textgrids import read_textgrid, textgrid_lines
from ..formats.tiers import Interval
from ..formats.utterance_tiers import read_elan_tiers, tier_utterances
from ..formats.utterances import Utterance, read_turns
from ..speakers import in_audio_time, own_channels
from ..text.words import Word
from ..timing import HOP_S, SAMPLE_RATE, frame_time
from .aligner import MISFIT, align_script
from .alignment import MIN_STRAY_S, AlignedPhone, collect, merged, stray_speech
from .fit import Fit
from .phone_evidence import StoredEvidence
from .placing import place
from .script import PAUSE, Script

TIERED_SUFFIXES = (".textgrid", ".eaf")
_MAX_WRONG_SHARE = 2 / 3  # Of the words.
_PLAIN_SPEECH = 0.9
_READ_FRAMES = 6000
Advance = Callable[[float], None]


class Said(NamedTuple):
    utterance: Utterance
    words: list[Word]


@dataclass
class Conversation:
    """Each speaker's words and phones. A name is empty where the transcript gives none."""

    duration_s: float = 0.0
    speakers: dict[str, tuple[list[AlignedPhone], list[AlignedPhone]]] = field(default_factory=dict)
    doubtful: list[Interval] = field(default_factory=list)

    def textgrid_lines(self) -> Iterator[str]:
        tiers = {}
        for name, (words, phones) in self.speakers.items():
            prefix = f"{name} - " if name else ""
            tiers[f"{prefix}words"] = [Interval(each.start, each.end, each.label) for each in words]
            tiers[f"{prefix}phones"] = [Interval(each.start, each.end, each.label) for each in phones]
            tiers[f"{prefix}confidence"] = [
                Interval(each.start, each.end, f"{each.confidence:.2f}") for each in phones
            ]
        return textgrid_lines(tiers | {"doubtful": self.doubtful}, self.duration_s)


def read_transcript(path: Path, audio: Path, tiers: Sequence[str] = ()) -> list[Utterance]:
    """`tiers` are what `--tier` takes. Times are in the audio."""
    if path.suffix.lower() == ".textgrid":
        return tier_utterances(path, in_audio_time(read_textgrid(path), audio).tiers, tiers)
    if path.suffix.lower() == ".eaf":
        return tier_utterances(path, read_elan_tiers(path, audio.name), tiers)
    if tiers:
        raise SettingsError("--tier goes with a transcript that is a TextGrid or an ELAN file")
    return read_turns(path)


def align_conversation(
    audio: Path,
    transcript: Sequence[Said],
    model: Model,
    channel: int | None,
    must_fit: bool,
    advance: Advance,
) -> Conversation:
    """`advance` is told of the work done, which comes to twice the recording's seconds."""
    bundle = load_bundle(model)
    transcript = [each for each in transcript if each.words]
    conversation = Conversation(speakers={each.utterance.speaker: ([], []) for each in transcript})
    if transcript and transcript[0].utterance.is_timed:
        _align_timed(conversation, audio, transcript, bundle, channel, advance)
        return conversation

    script = Script([word for each in transcript for word in each.words], bundle.manifest, whole=not must_fit)
    with StoredEvidence(bundle, _told(speech_blocks(audio, None, channel), advance)) as evidence:
        alignment = align_script(evidence, script, advance=lambda frames: advance(frames * HOP_S))
    owners = [conversation.speakers[each.utterance.speaker] for each in transcript for _ in each.words]
    for index, word in zip(dict.fromkeys(alignment.phone_words), alignment.words, strict=True):
        owners[index][0].append(word)
    for index, phone in zip(alignment.phone_words, alignment.phones, strict=True):
        owners[index][1].append(phone)
    return replace(conversation, duration_s=alignment.duration_s, doubtful=alignment.doubtful)


def _align_timed(
    conversation: Conversation,
    audio: Path,
    transcript: Sequence[Said],
    bundle: Bundle,
    channel: int | None,
    advance: Advance,
) -> None:
    channel_of = dict.fromkeys(conversation.speakers, channel)
    if channel is None and len(channel_of) > 1:
        spans = [
            [Interval(each.start_s, each.end_s, "") for each, _ in transcript if each.speaker == name]
            for name in channel_of
        ]
        channel_of = dict(zip(channel_of, own_channels(audio, spans), strict=True))
    channels = list(dict.fromkeys(channel_of.values()))

    def advance_share(seconds: float) -> None:
        advance(seconds / len(channels))

    words_by_fit: Counter[bool] = Counter()
    strays = []
    for own in channels:
        with StoredEvidence(bundle, _told(speech_blocks(audio, None, own), advance_share)) as evidence:
            conversation.duration_s = evidence.duration_s
            said = [each for each in transcript if channel_of[each.utterance.speaker] == own]
            strays.append(_align_channel(conversation, evidence, said, bundle, words_by_fit, advance_share))
    if words_by_fit[False] >= _MAX_WRONG_SHARE * words_by_fit.total():
        raise LabelError(f"{MISFIT} at the times that it gives")
    conversation.doubtful = [*merged([*conversation.doubtful, *_unclaimed(np.any(strays, 0), conversation)])]


def _align_channel(
    conversation: Conversation,
    evidence: StoredEvidence,
    transcript: Sequence[Said],
    bundle: Bundle,
    words_by_fit: Counter[bool],
    advance: Advance,
) -> np.ndarray:
    """Adds to the conversation, and gives [frames] whether they hold speech that these utterances lack."""
    unexplained, reached_s = np.ones(len(evidence), bool), 0.0
    strays = []
    for utterance, said in sorted(transcript, key=lambda each: each.utterance.start_s):
        words, phones = conversation.speakers[utterance.speaker]
        free_s = phones[-1].end + HOP_S / 4 if phones else 0  # A frame begins 3/4 of a hop late.
        limits_s = max(free_s, utterance.start_s - utterance.slack_s), utterance.end_s + utterance.slack_s
        frames = range(*(min(len(evidence), max(0, int(time_s / HOP_S))) for time_s in limits_s))
        script = Script(said, bundle.manifest, whole=False)
        placing = place(evidence, frames, script, True, lambda frames: None)
        fits = placing.fit is not Fit.WRONG and len(placing.misfits) <= _MAX_WRONG_SHARE * len(said)
        words_by_fit[fits] += len(said) if frames else 0
        unexplained[frames.start : frames.stop] = False
        strays += placing.strays  # They may yet prove to be another utterance's.
        alignment = collect(script, replace(placing, strays=[]), frames, evidence, keep_unsaid=False)
        words += alignment.words
        phones += alignment.phones
        prefix = f"{utterance.speaker}: " if utterance.speaker else ""
        conversation.doubtful += [replace(each, label=prefix + each.label) for each in alignment.doubtful]
        advance(max(0, utterance.end_s - reached_s))
        reached_s = max(reached_s, utterance.end_s)
    for first, last in strays:
        unexplained[first:last] = True
    return unexplained & _plain_speech(evidence)


def _plain_speech(evidence: StoredEvidence) -> np.ndarray:
    """[frames] whether there is no doubt of speech."""
    starts = range(0, len(evidence) or 1, _READ_FRAMES)
    cuts = (evidence.cut(first, min(first + _READ_FRAMES, len(evidence))) for first in starts)
    return np.concatenate([cut.phones[:, PAUSE] < 1 - _PLAIN_SPEECH for cut in cuts])


def _unclaimed(speech: np.ndarray, conversation: Conversation) -> list[Interval]:
    """The stretches of this speech that lie in nobody's word."""
    words = [word for own, _ in conversation.speakers.values() for word in own]
    for word in words:
        speech[max(0, round(word.start / HOP_S) - 1) : round(word.end / HOP_S)] = False
    times_s = frame_time(np.flatnonzero(speech))
    runs = np.split(times_s, np.flatnonzero(np.diff(times_s) > MIN_STRAY_S) + 1)
    spans_s = [(float(run[0]), float(run[-1])) for run in runs if len(run) * HOP_S >= MIN_STRAY_S]
    return stray_speech(spans_s, sorted(word.start for word in words))


def _told(blocks: Iterable[np.ndarray], advance: Advance) -> Iterator[np.ndarray]:
    for block in blocks:
        yield block
        advance(len(block) / SAMPLE_RATE)
