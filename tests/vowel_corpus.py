"""Synthesised vowels with known formants, as a corpus or as a table. F3 falls before a retroflex."""

import numpy as np
import pandas as pd
import soundfile
from scipy.signal import lfilter

from phonoscope.formats.textgrids import Interval, write_textgrid

RATE = 16_000
VOWEL_S, CONSONANT_S = 0.12, 0.06
FINAL_F3_HZ = {"ʈ": 2000, "t": 2700}


def synthesise_vowel(f1, f2, first_f3, last_f3, f0=110):
    """Pulses through five resonators, of which the third glides."""
    count, step = round(VOWEL_S * RATE), 80
    sound = lfilter([1], [1, -0.95], np.arange(count) % round(RATE / f0) == 0)
    for first, last in ((f1, f1), (f2, f2), (first_f3, last_f3), (3600, 3600), (4500, 4500)):
        radius, state, parts = np.exp(-np.pi * 90 / RATE), np.zeros(2), []
        for part, hertz in zip(sound.reshape(-1, step), np.linspace(first, last, count // step), strict=True):
            poles = [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2]
            part, state = lfilter([sum(poles)], poles, part, zi=state)
            parts.append(part)
        sound = np.concatenate(parts)
    sound -= sound.mean()
    return 0.3 * sound / np.abs(sound).max()


def write_corpus(folder, language="kn", speakers=3, consonants="ʈt" * 6, sentences=2, seed=0):
    rng = np.random.default_rng(seed)
    for speaker in range(speakers):
        (place := folder / language / f"s{speaker}").mkdir(parents=True)
        for sentence in range(sentences):
            parts, phones, start = [np.zeros(RATE // 10)], [], 0.1
            for consonant in consonants:
                f1, f2, f3 = rng.normal((600, 1300, FINAL_F3_HZ.get(consonant, 2600)), 30)
                parts += [synthesise_vowel(f1, f2, 2600, f3), np.zeros(round(CONSONANT_S * RATE))]
                middle, end = round(start + VOWEL_S, 3), round(start + VOWEL_S + CONSONANT_S, 3)
                phones += [Interval(start, middle, "a"), Interval(middle, end, consonant)]
                start = end
            samples = np.concatenate(parts)
            name = place / f"{language}{speaker}-{sentence}"
            soundfile.write(name.with_suffix(".wav"), samples + rng.normal(0, 1e-4, len(samples)), RATE)
            write_textgrid(name.with_suffix(".TextGrid"), {"phones": phones}, start)
    return folder


def vowel_table(labels="ʈt", count=120, speakers=6):
    """Only F3 tells retroflex from dental."""
    rng = np.random.default_rng(0)
    label = rng.choice(list(labels), count)
    return pd.DataFrame(
        {
            "speaker": [f"s{row % speakers}" for row in range(count)],
            "f1": rng.normal(600, 60, count).round(1),
            "f2": rng.normal(np.where(label == "p", 900, 1500), 100).round(1),
            "f3": rng.normal(np.where(label == "ʈ", 2100, 2700), 100).round(1),
            "label": label,
        }
    )
