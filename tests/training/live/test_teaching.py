import numpy as np
from contrast_corpus import PHONE_S, write_corpus

from phonoscope.formats.textgrids import Interval, read_phones, write_textgrid
from phonoscope.phonology import FEATURES
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.targets import common_phones, make_targets
from phonoscope.training.data.utterances import store_corpus
from phonoscope.training.live.teacher import encodings
from phonoscope.training.live.teacher.teaching import prepare_lessons
from phonoscope.training.live.teacher.wav2vec2 import REACH_SAMPLES, STRIDE_SAMPLES


class Spectra:
    """Stands in for the pretrained encoder, which is a download of 380 MB."""

    def __init__(self, model):
        pass

    def encode(self, samples):
        frames = np.lib.stride_tricks.sliding_window_view(samples, REACH_SAMPLES)[::STRIDE_SAMPLES]
        return np.float16(np.log(np.abs(np.fft.rfft(frames * np.hanning(REACH_SAMPLES), 768)) + 1e-3))


def squeeze_every_s(folder):
    """Its last 10 ms stay; the vowel before it takes the rest."""
    for grid in folder.rglob("*.TextGrid"):
        phones = read_phones(grid)
        starts = [each.end - 0.01 if each.label == "s" else each.start for each in phones]
        squeezed = map(Interval, starts, [*starts[1:], phones[-1].end], [each.label for each in phones])
        write_textgrid(grid, {"phones": list(squeezed)}, phones[-1].end)


def test_the_teacher_mends_a_phone_that_is_always_squeezed(tmp_path, monkeypatch):
    monkeypatch.setattr(encodings, "Encoder", Spectra)
    folder = write_corpus(tmp_path / "corpus", {"ta": 2}, ("a",) * 40 + ("s",) * 4)
    squeeze_every_s(folder)
    recordings = read_corpus(folder)
    store, calibration = (store_corpus(recordings[part::2], tmp_path / f"{part}.pcm") for part in (0, 1))
    classes = common_phones(store.counts)
    targets = make_targets(store.counts, FEATURES, {}, classes, {})
    *mended, _ = prepare_lessons(
        store, calibration, targets, classes, model="spectra", realign=True, cache=tmp_path, seed=0
    )
    for part in mended:
        is_s = make_targets(part.counts, FEATURES, {}, classes, {}).phone == classes.index("s")
        lengths_s = np.concatenate([np.diff(each.bounds_s)[is_s[each.kinds]] for each in part.utterances])
        assert abs(np.median(lengths_s) - PHONE_S) < 0.02
