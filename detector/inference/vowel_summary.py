"""The current vowel's F1-F3 so far, as a few numbers, and the `formant_retroflex` column made from them."""

import numpy as np
from onnxruntime import InferenceSession

from ..compiling import compiled

FORMANTS = 3
# Each statistic has a value per formant, in kHz. `quick` and `slow` are averages that forget, and
# `trend` is the rise of the least-squares line from the first frame to the latest.
STATISTICS = ("first", "latest", "quick", "slow", "mean", "trend", "lowest", "highest")
FIRST, LATEST, QUICK, SLOW, MEAN, TREND, LOWEST, HIGHEST = range(0, len(STATISTICS) * FORMANTS, FORMANTS)
# The last value is 1 / the number of frames measured, which stays bounded however long a vowel is held.
BREVITY = len(STATISTICS) * FORMANTS
SUMMARY_SIZE = BREVITY + 1
QUICK_RATE = 1 / 2
SLOW_RATE = 1 / 4

INPUT_NAME = "summary"
OUTPUT_NAME = "retroflex"


def new_state() -> np.ndarray:
    """The state of `summarise_vowels` outside a vowel: the statistics, then the count of frames."""
    return np.zeros(SUMMARY_SIZE)


@compiled()
def summarise_vowels(
    voice: np.ndarray, in_vowel: np.ndarray, state: np.ndarray, summaries: np.ndarray, rows: np.ndarray
) -> int:
    """`voice` float32 [n, 4], `in_vowel` bool [n] -> `summaries` float32 [n, SUMMARY_SIZE], `rows` int [n].

    Returns how many frames have a summary. They are packed at the front, ready for the classifier, and
    `rows` says which frame each belongs to. A frame has one if it is in a vowel and all three formants
    have been measured in that vowel; a frame that lacks one repeats the summary before it.
    """
    valid = 0
    count = state[BREVITY]
    for frame in range(len(in_vowel)):
        if not in_vowel[frame]:
            count = 0.0
            continue
        if np.isfinite(voice[frame, 1] + voice[frame, 2] + voice[frame, 3]):
            count += 1
            for formant in range(FORMANTS):
                khz = voice[frame, 1 + formant] * 1e-3
                if count == 1:
                    for statistic in range(0, BREVITY, FORMANTS):
                        state[statistic + formant] = khz
                    state[TREND + formant] = 0.0
                    continue
                surprise = khz - state[MEAN + formant]
                state[LATEST + formant] = khz
                state[QUICK + formant] += QUICK_RATE * (khz - state[QUICK + formant])
                state[SLOW + formant] += SLOW_RATE * (khz - state[SLOW + formant])
                state[MEAN + formant] += surprise / count
                state[TREND + formant] += 6 * surprise / count
                state[TREND + formant] *= (count - 1) / (count + 1)
                state[LOWEST + formant] = min(state[LOWEST + formant], khz)
                state[HIGHEST + formant] = max(state[HIGHEST + formant], khz)
        if count > 0:
            for index in range(BREVITY):
                summaries[valid, index] = state[index]
            summaries[valid, BREVITY] = 1 / count
            rows[valid] = frame
            valid += 1
    state[BREVITY] = count
    return valid


class FormantRetroflex:
    """One stream's `formant_retroflex`. Many can share a session."""

    def __init__(self, session: InferenceSession) -> None:
        self._session = session
        self._state = new_state()

    def predict(self, voice: np.ndarray, in_vowel: np.ndarray, out: np.ndarray) -> None:
        """`voice` float32 [n, 4] and `in_vowel` bool [n], the next frames in order -> `out` float [n]."""
        count = len(voice)
        if len(in_vowel) != count:
            raise ValueError(f"{count} frames of formants, but {len(in_vowel)} vowel flags")
        summaries = np.empty((count, SUMMARY_SIZE), np.float32)
        rows = np.empty(count, np.intp)
        valid = summarise_vowels(voice, in_vowel, self._state, summaries, rows)
        out.fill(np.nan)
        if valid:
            (probabilities,) = self._session.run([OUTPUT_NAME], {INPUT_NAME: summaries[:valid]})
            out[rows[:valid]] = probabilities[:, 0]
