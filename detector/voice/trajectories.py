"""A vowel's values, read from tracks. `phonoscope vowels` and the formant study both measure so."""

from collections.abc import Sequence

import numpy as np


def complete_frames(track: np.ndarray) -> np.ndarray:
    """A track is [frames, 1 + measures]: the time in seconds, then Hz or NaN."""
    return track[np.isfinite(track).all(axis=1)]


def frames_within(track: np.ndarray, start_s: float, end_s: float) -> np.ndarray:
    return track[slice(*np.searchsorted(track[:, 0], (start_s, end_s)))]


def trajectories(
    frames: np.ndarray, start_s: float, end_s: float, percents: Sequence[int], reach_s: float = np.inf
) -> np.ndarray:
    """[measures, percents], interpolated between a vowel's own complete frames, of which there must be one.

    A point that is further than `reach_s` from every frame is NaN.
    """
    times_s, *tracks = frames.T
    points_s = start_s + np.array(percents) / 100 * (end_s - start_s)
    points = np.array([np.interp(points_s, times_s, hertz) for hertz in tracks])
    points[:, np.abs(points_s[:, None] - times_s).min(axis=1) > reach_s] = np.nan
    return points
