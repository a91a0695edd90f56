"""Source-filter babble whose f0 and formants are known, from tracts of any length and voices of any quality.

The ranges are broad phonetic ones, set by hand for a tract of 17.5 cm and scaled from there.
"""

from dataclasses import dataclass

import numba
import numpy as np

from phonoscope.timing import SAMPLE_RATE

UTTERANCE_SAMPLES = 2**14
STEP_SAMPLES = 32  # the articulation is renewed every 2 ms
_STEPS = UTTERANCE_SAMPLES // STEP_SAMPLES
_NYQUIST_HZ = SAMPLE_RATE / 2
_KINDS = {
    "vowel": 0.56,
    "murmur": 0.12,
    "voiced_fricative": 0.04,
    "breath": 0.07,
    "fricative": 0.08,
    "pause": 0.13,
}
# Of the voice, of breath through the tract, and of friction in front of it.
_LEVELS_DB = {
    "vowel": (0, -99, -99),
    "murmur": (-9, -99, -99),
    "voiced_fricative": (-14, -99, -22),
    "breath": (-99, -17, -99),
    "fricative": (-99, -34, -14),
    "pause": (-99, -99, -99),
}
# Resonances beside the tract's own, each with an antiresonance near it: nose, windpipe, side cavities.
_SIDE_RANGES_HZ = np.array([(220, 700), (800, 1700), (1700, 3000), (3200, 5000)])


@dataclass(frozen=True)
class Utterance:
    """samples: [UTTERANCE_SAMPLES]. truth: [steps, 4], f0 and F1 to F3 in Hz. voicing: [steps], 0 to 1."""

    samples: np.ndarray
    truth: np.ndarray
    voicing: np.ndarray


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def babble(rng: np.random.Generator) -> Utterance:
    """About a second of vowels, consonants and pauses from a new talker."""
    scale, usual_f0 = _talker(rng)
    is_sustained = rng.random() < 0.06
    lengths = rng.uniform(22, 80, 24) * (30 if is_sustained else 1)
    edges = np.cumsum(np.r_[0, lengths[: np.searchsorted(np.cumsum(lengths), _STEPS) + 1]])
    count = len(edges) - 1
    kinds = rng.choice(list(_KINDS), count, p=list(_KINDS.values()))
    if rng.random() < 0.4 and not is_sustained:
        kinds[: rng.choice([1, 2, 3, count])] = "pause"

    def glide(targets: np.ndarray, share: float) -> np.ndarray:
        """[steps, columns] from [segments, columns]; `share` of each segment's either end is transition."""
        knots = np.c_[edges[:-1] + share * np.diff(edges), edges[1:] - share * np.diff(edges)].ravel()
        position = np.interp(np.arange(_STEPS), knots, np.repeat(np.arange(count), 2))
        return np.maximum(0, 1 - np.abs(position[:, None] - np.arange(count))) @ targets

    formants = _formants(rng, kinds, scale)
    poles, zeros = _side_resonances(rng, kinds, scale)
    resonances = glide(np.c_[formants, poles, zeros], rng.uniform(0.15, 0.45))
    bandwidths = glide(_bandwidths(rng, kinds, formants), 0.2)
    side_bandwidths = rng.uniform(0.6, 1.6, (2, 4)) * [110, 170, 250, 400]
    bandwidths = np.c_[bandwidths, np.tile(side_bandwidths.ravel(), (_STEPS, 1))]
    is_creaky = rng.random(count) < (0.12 if usual_f0 < 260 else 0)
    melody = usual_f0 * rng.lognormal(0, rng.uniform(0.01, 0.22), count) * np.where(is_creaky, 0.75, 1)
    f0 = np.clip(glide(melody, rng.uniform(0.3, 0.49)), 61, 780)
    quality = glide(_voice_qualities(rng, kinds, is_creaky, scale), 0.3)
    decibels = np.array([_LEVELS_DB[kind] for kind in kinds]) + rng.normal(0, 6, (count, 3))
    levels = glide(10 ** (decibels / 20), rng.uniform(0.05, 0.25))
    samples = _sound(f0, quality, resonances, bandwidths, levels, rng)
    voicing = glide(np.isin(kinds, ["vowel", "murmur", "voiced_fricative"]).astype(float), 0.1)
    return Utterance(samples, np.c_[f0, resonances[:, :3]], voicing)


def _talker(rng: np.random.Generator) -> tuple[float, float]:
    """How much higher than a 17.5 cm tract's the formants lie, and the usual f0, loosely tied to that."""
    scale = rng.uniform(0.88, 1.48) if rng.random() < 0.45 else rng.uniform(0.93, 1.24)
    if rng.random() < 0.12:
        return scale, log_uniform(rng, 62, 700)
    return scale, np.interp(scale, [0.9, 1.04, 1.16, 1.45], [105, 125, 205, 270]) * rng.lognormal(0, 0.22)


def _formants(rng: np.random.Generator, kinds: np.ndarray, scale: float) -> np.ndarray:
    """[segments, formants] in Hz, with as many formants as fit below the Nyquist frequency."""
    count = len(kinds)
    openness = np.where(np.isin(kinds, ["murmur", "voiced_fricative"]), 0.2, 1) * rng.beta(1.1, 1.4, count)
    f1 = 235 + 600 * openness
    back, front = 560 + 480 * openness, 2380 - 800 * openness**1.3
    f2 = back + (front - back) * rng.beta(0.95, 0.95, count)
    f3 = rng.normal(2480, 170, count) + np.maximum(0, f2 - 1800) * rng.uniform(0, 1.1, count)
    # Retroflexion and r bring F3 down, as far as F2.
    curl = (rng.random(count) < 0.3) * np.minimum(1, rng.uniform(0.2, 1.3, count))
    f2 += curl * (np.clip(f2, 900, 1700) - f2)
    f1 += curl * (np.minimum(f1, 600) - f1)
    f3 += curl * (np.maximum(f2 + rng.uniform(150, 500, count), 1400) - f3)
    f3 = np.maximum(f3, f2 + 150)
    # The hollow under a retroflex tongue may add a resonance: F4 takes F3's usual place, and F5 takes F4's.
    hollow = np.sqrt(curl) * rng.choice([0.3, 1], count) * rng.uniform(0.5, 1.2, count)
    f4 = np.maximum(rng.normal(3450, 230, count) - 1000 * hollow, f3 + 250)
    f5 = np.maximum(rng.normal(4400, 280, count) - 900 * hollow * rng.random(count), f4 + 280)
    lower = np.sort(np.c_[f1, f2, f3, f4, f5] * scale * rng.lognormal(0, 0.035, 5), axis=1)
    lower = np.minimum(lower, _NYQUIST_HZ - 600)
    extra = max(0, round(_NYQUIST_HZ / (1000 * scale)) - 5)
    shares = (np.arange(1, extra + 1) + rng.normal(0, 0.15, (count, extra))) / (extra + 0.5)
    return np.c_[lower, lower[:, -1:] + (_NYQUIST_HZ - lower[:, -1:]) * shares]


def _bandwidths(rng: np.random.Generator, kinds: np.ndarray, formants: np.ndarray) -> np.ndarray:
    usual = (55 + 0.03 * formants + 8e-6 * formants**2) * rng.lognormal(0, 0.25)
    return usual * rng.lognormal(0, 0.45, formants.shape) * np.where(kinds == "vowel", 1, 1.5)[:, None]


def _side_resonances(
    rng: np.random.Generator, kinds: np.ndarray, scale: float
) -> tuple[np.ndarray, np.ndarray]:
    """Poles and zeros, [segments, 4] each. They cancel where they meet."""
    poles = np.tile(rng.uniform(*_SIDE_RANGES_HZ.T) * scale, (len(kinds), 1))
    coupling = np.where((kinds == "murmur") | (rng.random(len(kinds)) < 0.08), 2.2, rng.random())
    return poles, poles * np.exp(
        coupling[:, None] * rng.normal([0.08, 0, 0, 0], [0.08, 0.05, 0.025, 0.06], poles.shape)
    )


def _voice_qualities(
    rng: np.random.Generator, kinds: np.ndarray, is_creaky: np.ndarray, scale: float
) -> np.ndarray:
    """[segments, 5]: open quotient, corner of the tilt in Hz, jitter, breath, extra F1 damping in Hz."""
    usual = [
        rng.uniform(0.4, 0.8) + 0.2 * (scale - 1),
        log_uniform(rng, 400, 8000),
        log_uniform(rng, 0.002, 0.035),
        log_uniform(rng, 0.003, 0.1),
        log_uniform(rng, 10, 250),
    ]
    qualities = usual * rng.lognormal(0, [0.12, 0.4, 0.5, 0.4, 0.3], (len(kinds), 5))
    qualities[:, 0] = np.minimum(qualities[:, 0], 0.97)
    qualities[:, 1] *= np.where(kinds == "vowel", 1, 0.4)
    qualities[is_creaky, 0] *= 0.7
    qualities[:, 2] = np.minimum(qualities[:, 2] + 0.04 * is_creaky, 0.1)
    return qualities


def _sound(
    f0: np.ndarray,
    quality: np.ndarray,
    resonances: np.ndarray,
    bandwidths: np.ndarray,
    levels: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Samples from the articulation at each step."""
    noise = rng.standard_normal((2, UTTERANCE_SAMPLES), np.float32)
    source, flow = _glottis(f0, quality, noise[0])
    radii = np.exp(-np.pi * bandwidths / SAMPLE_RATE)
    pulls = 2 * radii * np.cos((2 * np.pi * resonances / SAMPLE_RATE).astype(np.float32))
    damping = flow * np.repeat(quality[:, 4], STEP_SAMPLES) * (np.pi / SAMPLE_RATE)
    voice, breath, hiss = np.repeat(levels.T, STEP_SAMPLES, axis=1)
    whisper = np.convolve(noise[0], [1, rng.uniform(-1, 1)], "same")
    sound = _tract(voice * source / source.std() + breath * whisper * 0.5, pulls, radii**2, damping)
    friction = np.convolve(noise[1], [1, -rng.uniform(0, 1.9), rng.uniform(0, 0.9)], "same")
    loudness = sound.std() / np.sqrt(np.mean(voice**2 + breath**2))
    return sound / loudness + hiss * friction / friction.std()


@numba.njit
def _glottis(f0: np.ndarray, quality: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sound of the glottis, and the flow through it (0 to 1). Each pulse is a cubic."""
    source, flows = np.empty(len(noise)), np.empty(len(noise))
    phase, hurry, strength, last_flow, tilted = abs(noise[-1]) % 1, 1.0, 1.0, 0.0, 0.0
    for step in range(len(f0)):
        open_quotient, corner_hz, jitter, breath, _ = quality[step]
        follow = 1 - np.exp(-2 * np.pi * corner_hz / SAMPLE_RATE)
        for at in range(step * STEP_SAMPLES, (step + 1) * STEP_SAMPLES):
            phase += hurry * f0[step] / SAMPLE_RATE
            if phase >= 1:
                phase, hurry, strength = phase - 1, 1 + jitter * noise[at], 1 + 4 * jitter * noise[at - 1]
            opened = min(phase / open_quotient, 1.0)
            flow = 6.75 * opened**2 * (1 - opened) * strength
            slope = (flow - last_flow) * SAMPLE_RATE / f0[step] / 4 if at else 0.0
            tilted += follow * (slope - tilted)
            source[at] = tilted + breath * (0.3 + flow) * (noise[at] - 0.5 * noise[at - 1])
            flows[at] = last_flow = flow
    return source, flows


@numba.njit
def _tract(source: np.ndarray, pulls: np.ndarray, decays: np.ndarray, damping: np.ndarray) -> np.ndarray:
    """Second-order sections in series, [steps, sections]: poles, then the side resonances' zeros."""
    sound = np.empty(len(source))
    sections = pulls.shape[1]
    last, before = np.zeros(sections), np.zeros(sections)
    for step in range(len(pulls)):
        pull, decay = pulls[step], decays[step]
        gain = 1 - pull + decay
        for at in range(step * STEP_SAMPLES, (step + 1) * STEP_SAMPLES):
            value = source[at]
            # Zeros first and F1 last, so that high resonances never amplify the steps of lower ones.
            for section in range(sections - 1, -1, -1):
                if section >= sections - len(_SIDE_RANGES_HZ):
                    result = (
                        value - pull[section] * last[section] + decay[section] * before[section]
                    ) / gain[section]
                    last[section], before[section] = value, last[section]
                else:
                    kept = 1.0 if section else 1 - damping[at]  # F1 loses energy while the glottis is open
                    result = gain[section] * value + kept * (
                        pull[section] * last[section] - kept * decay[section] * before[section]
                    )
                    last[section], before[section] = result, last[section]
                value = result
            sound[at] = value
    return sound
