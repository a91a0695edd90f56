"""Audio files of every ordinary kind, made by code."""

import io
import wave

import av
import numpy as np
import soundfile


def sweep(rate, duration_s=1.0):
    """A rising tone that is the same sound at any rate, and matches itself at no other lag."""
    time = np.arange(round(duration_s * rate)) / rate
    envelope = np.sin(np.pi * time / duration_s) ** 2
    return (0.5 * envelope * np.sin(2 * np.pi * (200 + 1300 * time / duration_s) * time)).astype(np.float32)


def wav_bytes(samples, rate=16000):
    """Mono 16-bit, with the plain 44-byte header."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes((np.asarray(samples) * 32768).round().astype("<i2").tobytes())
    return file.getvalue()


def encode(path, samples, rate, codec, *, options=None, video=False, start_s=0.0, picture_start_s=0.0):
    """Mono or [samples, 2], through FFmpeg's encoders."""
    planes = np.ascontiguousarray(np.atleast_2d(samples.T), np.float32)
    layout = "mono" if len(planes) == 1 else "stereo"
    with av.open(path, "w", container_options=options or {}) as container:
        pictures = container.add_stream("mpeg4", rate=50, width=16, height=16) if video else None
        track = container.add_stream(codec, rate=rate, layout=layout, bit_rate=96000)
        if pictures:
            for index in range(5):
                picture = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), format="rgb24")
                picture.pts = index + round(50 * picture_start_s)
                container.mux(pictures.encode(picture))
            container.mux(pictures.encode(None))
        frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
        frame.sample_rate, frame.pts = rate, round(start_s * rate)
        container.mux(track.encode(frame))
        container.mux(track.encode(None))


def _by_libsndfile(container, subtype):
    return lambda path, samples, rate: soundfile.write(path, samples, rate, subtype, format=container)


def _by_ffmpeg(codec, **settings):
    return lambda path, samples, rate: encode(path, samples, rate, codec, **settings)


# file name: write(path, samples, rate). Each takes 48 kHz.
WRITERS = {
    "8-bit.wav": _by_libsndfile("WAV", "PCM_U8"),
    "16-bit.wav": _by_libsndfile("WAV", "PCM_16"),
    "24-bit.wav": _by_libsndfile("WAV", "PCM_24"),
    "32-bit.wav": _by_libsndfile("WAV", "PCM_32"),
    "float.wav": _by_libsndfile("WAV", "FLOAT"),
    "double.wav": _by_libsndfile("WAV", "DOUBLE"),
    "mu-law.wav": _by_libsndfile("WAV", "ULAW"),
    "a-law.wav": _by_libsndfile("WAV", "ALAW"),
    "extensible.wav": _by_libsndfile("WAVEX", "PCM_24"),
    "rf64.wav": _by_libsndfile("RF64", "PCM_16"),
    "a.w64": _by_libsndfile("W64", "PCM_16"),
    "a.flac": _by_libsndfile("FLAC", "PCM_24"),
    "a.aiff": _by_libsndfile("AIFF", "PCM_16"),
    "a.au": _by_libsndfile("AU", "PCM_16"),
    "a.caf": _by_libsndfile("CAF", "PCM_16"),
    "a.sph": _by_libsndfile("NIST", "PCM_16"),
    "sphere-as-in-timit.WAV": _by_libsndfile("NIST", "PCM_16"),
    "vorbis.ogg": _by_libsndfile("OGG", "VORBIS"),
    "a.opus": _by_libsndfile("OGG", "OPUS"),
    "lame.mp3": _by_libsndfile("MP3", "MPEG_LAYER_III"),
    "mp3-misnamed.wav": _by_libsndfile("MP3", "MPEG_LAYER_III"),
    "ffmpeg.mp3": _by_ffmpeg("libmp3lame"),
    "phone.m4a": _by_ffmpeg("aac"),
    "a.wv": _by_ffmpeg("wavpack"),
    "lossless.m4a": _by_ffmpeg("alac"),
    "browser.webm": _by_ffmpeg("libopus", options={"live": "1"}),
    "film.mp4": _by_ffmpeg("aac", video=True),
    "film.mkv": _by_ffmpeg("aac", video=True),
}
