"""Training examples for `formant_retroflex`: vowels summarised frame by frame, as the stream sees them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phonoscope.formats.audio import read_speech
from phonoscope.inference.vowel_summary import SUMMARY_SIZE, new_state, summarise_vowels
from phonoscope.progress import track
from phonoscope.timing import frame_times
from phonoscope.voice.tracker import measure_voice

from ..corpora.corpus import Recording
from .folds import retroflex_or_dental
from .vowels import (
    VOWEL,
    read_phone_table,
    vowels_before_consonants,
    with_retroflexes,
)

# Bounds the time, and the weight of the speakers who talk most.
MAX_VOWELS = 12_000
# The stream judges for itself where a vowel starts, and is about this far from the labels.
ONSET_JITTER_S = 0.015


def read_partial_vowels(
    recordings: Sequence[Recording], rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Vowels before a retroflex or a dental, summaries [frames, SUMMARY_SIZE], and their vowels [frames].

    Only vowels with a measured frame are returned. Raises CorpusError if there are too few.
    """
    phones = read_phone_table(recordings)
    vowels = vowels_before_consonants(phones, min_duration_s=0)
    retroflex_or_dental(vowels.dropna(subset="retroflex"))
    vowels = _shared_among_speakers(with_retroflexes(vowels), rng)
    heard = phones[(phones["kind"] == VOWEL) & phones["recording"].isin(vowels["recording"])]
    summaries, owners = [], []
    for index, spans in track(heard.groupby("recording"), "Measuring vowels"):
        voice = measure_voice(read_speech(recordings[index].audio))
        times_s = frame_times(len(voice))
        in_vowel, owner = np.zeros(len(voice), bool), np.full(len(voice), -1)
        onsets_s = spans["start"] + rng.uniform(-ONSET_JITTER_S, ONSET_JITTER_S, len(spans))
        onsets_s = onsets_s.mask(
            spans["start"] == spans["end"].shift(), spans["start"]
        )  # a diphthong is one run
        for row, onset_s, end_s in zip(spans.index, onsets_s, spans["end"], strict=True):
            frames = slice(*np.searchsorted(times_s, (onset_s, end_s)))
            in_vowel[frames], owner[frames] = True, row
        summary, rows = np.empty((len(voice), SUMMARY_SIZE), np.float32), np.empty(len(voice), np.intp)
        valid = summarise_vowels(voice, in_vowel, new_state(), summary, rows)
        wanted = np.isin(owner[rows[:valid]], vowels.index)
        summaries.append(summary[:valid][wanted])
        owners.append(owner[rows[:valid]][wanted])
    measured, vowel_of_frame = np.unique(np.concatenate(owners), return_inverse=True)
    return vowels.loc[measured], np.concatenate(summaries), vowel_of_frame


def _shared_among_speakers(vowels: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """At most MAX_VOWELS, in whole recordings where possible; only the biggest speakers give any up."""
    order = rng.permutation(vowels["recording"].max() + 1)
    shuffled = vowels.iloc[np.argsort(order[vowels["recording"]], kind="stable")]
    turn = shuffled.groupby("speaker").cumcount()
    return vowels.loc[turn.sort_values(kind="stable").index[:MAX_VOWELS].sort_values()]
