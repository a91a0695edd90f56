"""A recording with its TextGrid: who says which phones and words, when, and on which channel."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

from .detection import speech_blocks
from .errors import LabelError
from .formats.audio import AudioFile
from .formats.textgrids import TextGrid, read_textgrid
from .formats.tiers import (
    Interval,
    SpokenPhone,
    find_phone_tiers,
    in_words,
    labelled,
    listed,
    phone_tiers,
    speaker_of,
    spoken_phones,
    words_of,
)
from .front_end.samples import full_scale
from .phone_scores import score_as_they_come
from .phonology import FEATURES, parse_phone
from .stream import Stream
from .timing import HOP_S, SAMPLE_RATE

FilePath = str | os.PathLike[str]
# A channel is a speaker's own if they stand out on it by so much more than on another...
_OWN_DB = 6.0
# ...and it is their loudest, or at least rises so far above its own quiet moments.
_AUDIBLE_DB = 15.0
_MIN_ALONE_HOPS = 10
_MAX_MATCHED_CHANNELS = 4
_SILENT_POWER = 1e-12


@dataclass(frozen=True, slots=True)
class Speaker:
    """Times are in the audio. `name` is empty where the tier names nobody; `channel` is None for the mix."""

    name: str
    phones: list[SpokenPhone]
    words: list[Interval]
    channel: int | None = None
    # The phones of each of the others who are heard on that channel.
    other_voices: Sequence[list[SpokenPhone]] = field(default=(), compare=False)


def read_speakers(
    audio: FilePath, grid: FilePath, tier: str | None = None, channel: int | None = None
) -> list[Speaker]:
    """`tier` is what `--tier` takes. `channel`, if given, is every speaker's."""
    tiers = in_audio_time(read_textgrid(grid), audio).tiers
    chosen = []
    for rivals in find_phone_tiers(grid, tiers, tier).values():
        if len(rivals) > 1:
            raise LabelError(f"{grid}: the tiers {listed(rivals)} differ: choose one by number with --tier")
        chosen += rivals
    # Those who were not asked for still show which channel is whose.
    names = {*map(speaker_of, chosen)}
    others = [each for each in phone_tiers(tiers) if speaker_of(each) not in names and labelled(each)]
    everybody = []
    for each in chosen + others:
        name, words = speaker_of(each), words_of(each, tiers)
        everybody.append(Speaker(name, in_words(spoken_phones(each), words, name), words, channel))
    if channel is None:
        channels = own_channels(audio, [speaker.phones for speaker in everybody])
        everybody = [replace(each, channel=own) for each, own in zip(everybody, channels, strict=True)]
    # Whoever gives a channel has picked it for the tiers that they chose.
    heard = everybody if channel is None else everybody[: len(chosen)]
    return [
        replace(
            each,
            other_voices=[
                other.phones
                for other in heard
                if other is not each and (each.channel is None or other.channel in (None, each.channel))
            ],
        )
        for each in everybody[: len(chosen)]
    ]


def in_audio_time(grid: TextGrid, audio: FilePath) -> TextGrid:
    """An excerpt's grid is shifted, and the grid of some other recording is refused."""
    with AudioFile(audio) as file:
        # A header's length may be missing or wrong, so it is trusted only to leave things as they are.
        if file.duration_s and not grid.start_s and grid.offset_s(file.duration_s) == 0:
            return grid
        return grid.in_audio(sum(map(len, file.channel_blocks())) / file.sample_rate)


def own_channels(audio: FilePath, speech: Sequence[Sequence[Interval]]) -> list[int | None]:
    """For each speaker's stretches of speech, their channel counted from 1, or None if they have none."""
    channels: list[int | None] = [None] * len(speech)
    with AudioFile(audio) as file:
        if file.channel_count < 2:
            return channels
        power, hop_s = _channel_power(file)
    talks = np.zeros((len(speech), len(power)), bool)
    for talk, stretches in zip(talks, speech, strict=True):
        for each in stretches:
            talk[max(0, round(each.start / hop_s)) : max(0, round(each.end / hop_s))] = True
    heard = np.flatnonzero(talks.any(1))
    if not len(heard):
        return channels
    alone = talks[heard] & (talks.sum(0) == 1)
    is_ever_alone = alone.sum(1) >= _MIN_ALONE_HOPS
    when = np.where(is_ever_alone[:, None], alone, talks[heard])
    level_db = 10 * np.log10([power[each].mean(0) for each in when])  # [speakers, channels]
    floor_db = 10 * np.log10(np.percentile(power, 5, axis=0))
    audible = (level_db > floor_db + _AUDIBLE_DB) | (level_db > level_db.max(1, keepdims=True) - _OWN_DB)
    # Against the other speakers on the same channel, since microphones differ in gain.
    standing_db = level_db - (level_db.sum(0) - level_db) / max(1, len(heard) - 1)
    for index, standing, usable, level in zip(heard, standing_db, audible, level_db, strict=True):
        # Of those on which they stand out about as much, as a stereo microphone's two, the loudest.
        near_best = standing >= min(standing[usable].max(), _AUDIBLE_DB) - _OWN_DB
        if (own := usable & near_best & (standing >= standing.min() + _OWN_DB)).any():
            channels[index] = int(np.where(own, level, -np.inf).argmax()) + 1
    is_live = (audible | (level_db > level_db.max() - _AUDIBLE_DB)).any(0)
    live = [int(index) + 1 for index in np.flatnonzero(is_live)]
    if not (is_ever_alone.any() or any(channels)) and 1 < len(speech) <= len(live) <= _MAX_MATCHED_CHANNELS:
        return [*_matched_by_sound(audio, speech, live)]
    return channels


def _channel_power(file: AudioFile) -> tuple[np.ndarray, float]:
    """[hops, channels], and the length of a hop."""
    hop, count = round(HOP_S * file.sample_rate), file.channel_count
    rest = np.zeros((count, 0), np.float32)
    parts = [rest]
    for block in file.channel_blocks():
        # Where joined files differ in their channels, the first stands in for those that are missing.
        rows = block.T[np.arange(count) % block.shape[1]]
        samples = np.concatenate([rest, full_scale(rows)], 1)
        whole = samples.shape[1] // hop * hop
        parts.append(samples[:, :whole].reshape(count, whole // hop, hop).var(2))
        rest = samples[:, whole:]
    return np.concatenate(parts, 1).T + _SILENT_POWER, hop / file.sample_rate


def _matched_by_sound(
    audio: FilePath, speech: Sequence[Sequence[Interval]], channels: list[int]
) -> tuple[int, ...]:
    """Where all speak at once throughout, levels tell nothing, but a channel sounds like its labels.

    Where that tells nothing either, the order of the tiers is that of the channels, as aligners have it.
    """
    misfit = {
        (speaker, channel): _misfit(audio, channel, phones)
        for speaker, phones in enumerate(speech)
        for channel in channels
    }
    orders = permutations(channels, len(speech))
    return min(orders, key=lambda order: round(sum(misfit[pair] for pair in enumerate(order)), 2))


def _misfit(audio: FilePath, channel: int, phones: Sequence[Interval]) -> float:
    """How many features a phone gets wrong on this channel, on average."""
    stream = Stream(SAMPLE_RATE, columns=FEATURES)
    wrong = 0.0
    for score in score_as_they_come(map(stream.push, speech_blocks(audio, None, channel)), phones):
        try:
            expected = parse_phone(score.label).features
        except LabelError:
            continue
        wrong += np.nansum([abs(mean - (name in expected)) for name, mean in score.features.items()])
    return wrong / max(1, len(phones))
