import numpy as np
import pytest
import soundfile

from phonoscope.errors import OutputError
from phonoscope.listening import wav_recorder
from phonoscope.listening.wav_recorder import record_wav


def test_the_file_is_whole_after_every_block(tmp_path):
    path = tmp_path / "new" / "x.WAV"
    with record_wav(path, 48000) as append:
        for count in (1, 2):
            append(np.array([0.5, -1, 1.5], np.float32))
            assert soundfile.read(path, dtype="int16")[0].tolist() == [16384, -32768, 32767] * count


def test_nothing_is_overwritten_misnamed_or_left_empty(tmp_path):
    (tmp_path / "old.wav").write_text("mine")
    for name, cause in [("old.wav", "already there"), ("x.mp3", r"end in \.wav")]:
        with pytest.raises(OutputError, match=cause), record_wav(tmp_path / name, 48000):
            pass
    with record_wav(tmp_path / "empty.wav", 48000):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_formats_limit_stops_the_recording_and_keeps_it(tmp_path, monkeypatch):
    monkeypatch.setattr(wav_recorder, "MAX_SAMPLES", 250)
    with pytest.raises(OutputError, match="4 GB"), record_wav(tmp_path / "x.wav", 8000) as append:
        while True:
            append(np.zeros(100, np.float32))
    assert soundfile.info(tmp_path / "x.wav").frames == 200


def test_a_full_disk_keeps_what_was_written(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OutputError, match="can't be written"), record_wav(tmp_path / "x.wav", 8000) as append:
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
        try:
            while True:
                append(np.full(400, 0.5, np.float32))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    samples, _ = soundfile.read(tmp_path / "x.wav")
    assert len(samples) >= 2400
    assert set(samples) == {0.5}
