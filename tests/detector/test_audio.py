import os
import socket
import struct

import numpy as np
import pytest
import soundfile
from audio_files import WRITERS, encode, sweep, wav_bytes

from phonoscope.errors import AudioError
from phonoscope.formats.audio import BLOCK_SAMPLES, AudioFile, find_audio, read_speech

SWEEP = sweep(16000)


def assert_is_sweep(samples, tolerance=0.1):
    """A shift of one sample gives an error of 0.6."""
    assert samples.dtype == np.float32
    assert abs(len(samples) - len(SWEEP)) < 400  # codecs may fill or trim their last packet
    error = samples[: len(SWEEP)] - SWEEP[: len(samples)]
    assert np.linalg.norm(error) < tolerance * np.linalg.norm(SWEEP)


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_samples_at_the_same_times(tmp_path, name, channels):
    WRITERS[name](tmp_path / name, np.tile(sweep(48000)[:, None], channels), 48000)
    assert_is_sweep(read_speech(tmp_path / name))


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 22050, 44100, 48000, 96000])
def test_times_stay_true_at_every_rate(tmp_path, rate):
    soundfile.write(tmp_path / "a.wav", sweep(rate), rate)
    with AudioFile(tmp_path / "a.wav") as audio:
        assert (audio.sample_rate, audio.duration_s) == (rate, 1.0)
    assert_is_sweep(read_speech(tmp_path / "a.wav"), tolerance=0.01)


@pytest.mark.parametrize("start_s", [-0.5, -0.04, 0, 0.01, 0.04, 0.5])
@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mkv", "flac"), ("a.mkv", "libopus"), ("a.mp4", "aac"), ("a.mp4", "libopus"), ("a.mov", "pcm_s16le")],
)
def test_a_films_times_count_from_its_first_picture(tmp_path, name, codec, start_s):
    sound = np.r_[np.zeros(48000), sweep(48000)]
    starts = {"start_s": max(0, start_s), "picture_start_s": max(0, -start_s)}
    encode(tmp_path / name, sound, 48000, codec, video=True, **starts)
    samples = read_speech(tmp_path / name)
    # Containers keep times to the millisecond.
    assert np.correlate(samples, SWEEP[:15000]).argmax() / 16000 == pytest.approx(1 + start_s, abs=0.001)


@pytest.mark.parametrize("lost", [0.01, 0.5, 0.99])
@pytest.mark.parametrize(
    "name",
    [
        "8-bit.wav",
        "16-bit.wav",
        "24-bit.wav",
        "float.wav",
        "rf64.wav",
        "a.w64",
        "a.aiff",
        "a.au",
        "a.caf",
        "a.sph",
    ],
)
def test_audio_past_the_length_in_a_stale_header_is_read(tmp_path, name, lost):
    WRITERS[name](tmp_path / name, SWEEP[: round(16000 * (1 - lost))], 16000)
    stale = (tmp_path / name).read_bytes()
    WRITERS[name](tmp_path / name, SWEEP, 16000)
    whole, expected = (tmp_path / name).read_bytes(), read_speech(tmp_path / name)
    header_size = len(whole) - (len(whole) - len(stale)) * 16000 // round(16000 * lost)
    (tmp_path / name).write_bytes(stale[:header_size] + whole[header_size:])
    assert np.array_equal(read_speech(tmp_path / name), expected)


@pytest.mark.parametrize("pad", [b"", b"\0"])
@pytest.mark.parametrize(
    "tail",
    [
        b"LIST\x40\0\0\0" + b"x" * 64,
        b"LIST\xff\0\0\0cut off",
        b"zzzz\4\0\0\0abcd",
        b"TAG" + b"x" * 125,
        b"ID3\3" + b"x" * 99,
    ],
)
def test_tags_after_the_audio_are_not_audio(tmp_path, pad, tail):
    (tmp_path / "a.wav").write_bytes(wav_bytes(SWEEP) + pad + tail)
    assert len(read_speech(tmp_path / "a.wav")) == len(SWEEP)


@pytest.mark.parametrize("name", ["a.opus", "browser.webm"])
def test_opus_at_16_khz_is_the_full_band_resampled(tmp_path, name):
    WRITERS[name](tmp_path / name, np.tile(sweep(48000), 20), 48000)
    with AudioFile(tmp_path / name) as narrow, AudioFile(tmp_path / name, full_band=True) as full:
        assert (narrow.sample_rate, full.sample_rate) == (16000, 48000)
        samples, reference = np.concatenate([*narrow.blocks()]), np.concatenate([*full.blocks()])[::3]
        assert narrow.warning is None
    assert len(samples) == len(reference)
    assert np.linalg.norm(samples - reference) < 0.02 * np.linalg.norm(reference)


@pytest.mark.parametrize("name", ["16-bit.wav", "a.flac", "vorbis.ogg"])
def test_one_of_eight_channels_is_found_or_picked(tmp_path, name):
    samples = np.zeros((16000, 8), np.float32)
    samples[:, 7] = SWEEP
    WRITERS[name](tmp_path / name, samples, 16000)
    assert_is_sweep(read_speech(tmp_path / name))
    assert np.abs(read_speech(tmp_path / name, channel=1)).max() < 0.01
    with pytest.raises(AudioError, match=f"{name}: there is no channel 9: the audio has 8"):
        read_speech(tmp_path / name, channel=9)


@pytest.mark.parametrize("claimed", [0, 1001, 16000, 0x7FFFFFFF, 0xFFFFFFFF, 1_000_000])
def test_a_wav_header_with_a_wrong_length(tmp_path, claimed):
    data = bytearray(wav_bytes(SWEEP))
    data[4:8] = data[40:44] = struct.pack("<I", claimed)
    (tmp_path / "a.wav").write_bytes(data)
    assert_is_sweep(read_speech(tmp_path / "a.wav"), tolerance=0.001)


@pytest.mark.parametrize("count", [0, 1, 399])
def test_very_short_files(tmp_path, count):
    (tmp_path / "a.wav").write_bytes(wav_bytes(np.full(count, 0.25)))
    assert read_speech(tmp_path / "a.wav").tolist() == [0.25] * count


@pytest.mark.parametrize("name", ["16-bit.wav", "24-bit.wav", "a.flac", "lame.mp3", "a.opus", "browser.webm"])
def test_a_file_cut_off_in_its_audio_gives_what_is_there(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, np.tile(sweep(48000), 4), 48000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4 | 1])
    samples = read_speech(path)
    assert 30000 < len(samples) < 56000
    assert_is_sweep(samples[:16000])


@pytest.mark.parametrize("name", ["a.flac", "a.opus", "phone.m4a"])
def test_damage_in_the_middle_is_named_and_later_times_stay_true(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, np.tile(sweep(48000), 6), 48000)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 600] = b"\x55" * 600
    path.write_bytes(data)
    with AudioFile(path) as audio:
        list(audio.blocks())
    assert "missing or damaged" in audio.warning
    assert_is_sweep(read_speech(path)[5 * 16000 :])


def test_opus_speech_is_decoded_as_the_reference_decoder_does(data):
    path = data("speech") / "ml/d1017e/ml1437.opus"
    reference, _ = soundfile.read(path)
    assert np.abs(read_speech(path)).max() == pytest.approx(np.abs(reference).max(), abs=0.05)


def test_joined_files_of_two_rates_are_refused(tmp_path):
    for rate in 16000, 22050:
        encode(tmp_path / f"{rate}.mp3", sweep(rate), rate, "libmp3lame")
    (tmp_path / "joined.mp3").write_bytes(b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir())))
    with pytest.raises(AudioError, match=r"joined.mp3: changes from \d+ to \d+ Hz"):
        read_speech(tmp_path / "joined.mp3")


def test_joined_files_may_change_from_mono_to_stereo(tmp_path):
    bare = {"write_xing": "0", "id3v2_version": "0"}
    for count in 1, 2:
        encode(tmp_path / f"{count}.mp3", np.tile(SWEEP[:, None], count), 16000, "libmp3lame", options=bare)
    parts = sorted(tmp_path.iterdir())
    (tmp_path / "joined.mp3").write_bytes(b"".join(path.read_bytes() for path in parts))
    expected = np.concatenate([read_speech(path) for path in parts])
    assert np.abs(read_speech(tmp_path / "joined.mp3") - expected).max() < 0.01


def test_long_files_come_in_bounded_blocks(tmp_path):
    samples = np.tile(SWEEP, 60)
    soundfile.write(tmp_path / "a.wav", samples, 16000, "FLOAT")
    with AudioFile(tmp_path / "a.wav") as audio:
        blocks = list(audio.blocks())
    assert max(map(len, blocks)) < 1.1 * BLOCK_SAMPLES
    assert np.array_equal(np.concatenate(blocks), samples)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "is empty"),
        (b"Not audio at all.\n" * 100, "not audio"),
        (wav_bytes(SWEEP)[:30], "cut off inside its header"),
        (wav_bytes(SWEEP, rate=100), "sample rate must be from"),
    ],
    ids=["missing", "empty", "text", "cut", "slow"],
)
@pytest.mark.parametrize("name", ["bad.wav", "bad.mp3", "bad.flac", "bad.m4a"])
def test_an_unreadable_file_gets_one_line(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(AudioError, match=f"^.*{name}: .*{cause}.*$"):
        read_speech(tmp_path / name)
    assert capfd.readouterr().err == ""


def test_a_file_with_nan_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.array([0, np.nan] * 500), 16000, "FLOAT")
    with pytest.raises(AudioError, match=r"a.wav: .*NaN"):
        read_speech(tmp_path / "a.wav")


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    data = wav_bytes(SWEEP)
    tag = b"LIST" + struct.pack("<I", 18) + b"INFOINAM" + struct.pack("<I", 6) + b"caf\xe9\xff\0"
    (tmp_path / "a.wav").write_bytes(data[:36] + tag + data[36:])
    assert_is_sweep(read_speech(tmp_path / "a.wav"))


def test_a_playlist_opens_no_other_file_and_no_url(tmp_path):
    WRITERS["lame.mp3"](tmp_path / "other.mp3", SWEEP, 16000)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.mp3"
        for target in "other.mp3", url:
            playlists = {
                "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n",
                "list.wav": f"ffconcat version 1.0\nfile '{target}'\n",
            }
            for name, text in playlists.items():
                (tmp_path / name).write_text(text)
                with pytest.raises(AudioError, match="not audio"):
                    read_speech(tmp_path / name)
        with pytest.raises(AudioError):
            read_speech(url)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a b.c.WAV", "ಕನ್ನಡ.wav", "100%d.wav", "-x.wav", "concat:take.wav"])
def test_any_name_is_a_file_name(tmp_path, monkeypatch, name):
    if ":" in name and os.name == "nt":
        pytest.skip("not a name on Windows")
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(wav_bytes(SWEEP))
    assert_is_sweep(read_speech(name))


def test_finding_audio_skips_hidden_and_other_files(tmp_path):
    for name in "b.WAV", "a/b.flac", "._b.wav", ".trash/c.wav", "b.TextGrid", "__MACOSX/a/._b.flac":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_audio(tmp_path) == [tmp_path / "a/b.flac", tmp_path / "b.WAV"]
