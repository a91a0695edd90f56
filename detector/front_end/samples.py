"""Arrays as users hold them, of any sample type and channel layout, to mono float32."""

import numpy as np
from numpy.typing import ArrayLike

from ..compiling import compiled
from ..errors import AudioError

MAX_CHANNELS = 64
# Float audio may overshoot full scale, but not by 40 dB: that is integer audio, cast and not scaled.
MAX_PEAK = 100.0
# How fast the mix follows the channels' levels: about 130 ms at 16 kHz, 40 ms at 48 kHz.
_FOLLOW_RATE = 1 / 2048
# Added to running sums, which would else decay in digital silence to slow subnormal numbers.
_TINY = 1e-30
_FLOAT32, _INT16 = np.dtype(np.float32), np.dtype(np.int16)
_INT16_STEP = np.array(2.0**-15, np.float32)


class Mixer:
    """Turns the successive pieces of one recording into mono, the same however it is cut.

    `channel` picks one channel, counted from 1. Without it channels are weighted by their recent power,
    and one in opposite phase is turned over. `channel_count` says that pieces are [samples, so many],
    which the shape of a very short piece can't tell.
    """

    def __init__(self, channel: int | None = None, channel_count: int | None = None) -> None:
        if channel is not None and channel < 1:
            raise AudioError(f"there is no channel {channel}: channels are counted from 1")
        if channel_count is not None and not 1 <= channel_count <= MAX_CHANNELS:
            raise AudioError(f"{channel_count} channels: 1 to {MAX_CHANNELS} can be read")
        self._channel = channel
        self._takes_mono = channel in (None, 1)
        self._layout = None if channel_count is None else (1, channel_count)  # the channels' axis, number
        self._state: np.ndarray | None = None

    def mono(self, samples: ArrayLike) -> np.ndarray:
        """[samples], [samples, channels] or [channels, samples] to contiguous float32 [samples].

        The result may be the array that was given.
        """
        if type(samples) is np.ndarray and samples.ndim == 1 and self._takes_mono:
            if samples.dtype is _FLOAT32 and _is_usable(samples):
                return np.ascontiguousarray(samples)
            if samples.dtype is _INT16:
                scaled = samples.astype(_FLOAT32)
                scaled *= _INT16_STEP
                return scaled
        array = _as_array(samples)
        if array.size == 0:
            return np.empty(0, np.float32)
        array = array[:, None] if array.ndim == 1 else self._channels_last(array)
        count = array.shape[1]
        if self._channel is not None:
            if self._channel > count:
                raise AudioError(f"there is no channel {self._channel}: the audio has {count}")
            return full_scale(array[:, self._channel - 1])
        if count == 1:
            return full_scale(array[:, 0])
        scaled = full_scale(array)
        if self._state is None:
            self._state = np.zeros((5, count))
            self._state[0], self._state[-1] = scaled[0], 1
        return _blend(scaled, self._state)

    def _channels_last(self, array: np.ndarray) -> np.ndarray:
        if self._layout is None:
            axis = _channel_axis(*array.shape)
            self._layout = axis, array.shape[axis]
        axis, count = self._layout
        if array.shape[axis] != count:
            raise AudioError(f"samples of shape {array.shape} don't continue audio of {count} channel(s)")
        return array if axis == 1 else array.T


def _as_array(samples: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(samples)
    except ValueError as error:
        raise AudioError("the channels differ in length") from error
    if array.dtype.kind not in "iuf":
        given = array.dtype if isinstance(samples, np.ndarray) else type(samples).__name__
        raise AudioError(f"samples must be an array or a list of real numbers, not this {given}")
    if array.ndim not in (1, 2):
        raise AudioError(f"samples must have one or two dimensions, not the shape {array.shape}")
    return array


def _channel_axis(rows: int, columns: int) -> int:
    """The short side holds the channels, if it is plain which that is."""
    for usual_most in (2, 8, MAX_CHANNELS):
        if columns <= usual_most < rows:
            return 1
        if rows <= usual_most < columns and (usual_most > 2 or columns > 8):
            return 0
    if columns <= 2:
        return 1
    raise AudioError(
        f"can't tell channels from samples in the shape {(rows, columns)}: "
        f"one side must be at most {MAX_CHANNELS} channels, and the other longer"
    )


def full_scale(array: np.ndarray) -> np.ndarray:
    """Contiguous float32 with full scale at 1."""
    kind, bits = array.dtype.kind, 8 * array.dtype.itemsize
    if kind != "f" and bits == 64 and array.any():
        raise AudioError(
            "the full scale of these integers is unknown: give int16, int32, or floats within ±1"
        )
    with np.errstate(over="ignore"):
        scaled = np.ascontiguousarray(array, np.float32)
    if kind == "f":
        if _is_usable(scaled.ravel()):
            return scaled
        if not np.isfinite(array).all():
            raise AudioError("the samples hold NaN or infinity")
        raise AudioError(
            f"float samples should lie within ±1, but these reach {np.abs(array).max():.6g}: "
            "divide them by their full scale"
        )
    scaled *= 2.0 ** (1 - bits)
    if kind == "u":
        scaled -= 1
    return scaled


@compiled()
def _is_usable(samples: np.ndarray) -> bool:
    usable = True
    for index in range(samples.size):
        usable &= abs(samples[index]) <= np.float32(MAX_PEAK)  # false for NaN
    return usable


@compiled()
def _blend(samples: np.ndarray, state: np.ndarray) -> np.ndarray:
    """[samples, channels] to [samples]. `state` [5, channels] carries the running sums and polarities."""
    mean, power, earlier_power, agreement, polarity = state[0], state[1], state[2], state[3], state[4]
    mixed = np.empty(len(samples), np.float32)
    for index in range(len(samples)):
        earlier = 0.0  # the sum of the channels before this one
        for channel in range(samples.shape[1]):
            mean[channel] += _FOLLOW_RATE * (samples[index, channel] + _TINY - mean[channel])
            value = polarity[channel] * (samples[index, channel] - mean[channel])
            power[channel] += _FOLLOW_RATE * (value * value + _TINY - power[channel])
            earlier_power[channel] += _FOLLOW_RATE * (earlier * earlier + _TINY - earlier_power[channel])
            agreement[channel] += _FOLLOW_RATE * (value * earlier + _TINY - agreement[channel])
            # A correlation under -0.5 is opposite phase. Turning over the quieter side clicks less.
            if (
                agreement[channel] < 0
                and 4 * agreement[channel] ** 2 > power[channel] * earlier_power[channel]
            ):
                agreement[channel] *= -1
                if power[channel] <= 2 * earlier_power[channel]:
                    polarity[channel] *= -1
                    value = -value
                else:
                    for other in range(channel):
                        polarity[other] *= -1
                    earlier = -earlier
            earlier += value
        weighted = total = 0.0
        for channel in range(samples.shape[1]):
            weighted += power[channel] * polarity[channel] * samples[index, channel]
            total += power[channel]
        mixed[index] = weighted / total
    return mixed
