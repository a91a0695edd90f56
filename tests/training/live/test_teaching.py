import numpy as np
import pytest
from contrast_corpus import PHONE_S, write_corpus
from safetensors.numpy import save_file

from phonoscope.formats.textgrids import Interval, read_phones, write_textgrid
from phonoscope.training.bundle.config import TrainingConfig
from phonoscope.training.bundle.live_bundle import prepare_material
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.goals import Goals
from phonoscope.training.data.learners import LearnerRecording
from phonoscope.training.data.surroundings import Recorded
from phonoscope.training.data.targets import make_targets
from phonoscope.training.data.utterances import store_corpus
from phonoscope.training.live.teacher import encodings
from phonoscope.training.live.teacher.head import SUMMARY_SIZE, TeacherTargets
from phonoscope.training.live.teacher.teaching import teach, with_labels


class Spectra:
    """Stands in for a pretrained encoder, which knows nothing of tones."""

    signature, first_row_s = "spectra", 0.0125

    def __init__(self, weights):
        self.scale = weights["spectra"]

    def encode(self, samples):
        frames = np.lib.stride_tricks.sliding_window_view(samples, 400)[::320]
        return self.scale * np.log(np.abs(np.fft.rfft(frames * np.hanning(400), 768)) + 1e-3)


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setattr(encodings, "_KINDS", [Spectra])
    save_file({"spectra": np.ones(1)}, tmp_path / "model.safetensors")
    return str(tmp_path)


def lengths_of_s(store, targets, phones):
    is_s = targets.phone == phones.index("s")
    return np.concatenate([np.diff(each.bounds_s)[is_s[each.kinds]] for each in store.utterances])


def squeeze_every_s(folder):
    """Its last 10 ms stay; the vowel before it takes the rest."""
    for grid in folder.rglob("*.TextGrid"):
        phones = read_phones(grid)
        starts = [each.end - 0.01 if each.label == "s" else each.start for each in phones]
        squeezed = map(Interval, starts, [*starts[1:], phones[-1].end], [each.label for each in phones])
        write_textgrid(grid, {"phones": list(squeezed)}, phones[-1].end)


def test_the_teacher_mends_a_phone_that_is_always_squeezed(tmp_path, model):
    folder = write_corpus(tmp_path / "corpus", {"ta": 2}, ("a",) * 40 + ("s",) * 4)
    squeeze_every_s(folder)
    recordings = read_corpus(folder)
    stores = (store_corpus(recordings[part::2], tmp_path / f"{part}.pcm") for part in (0, 1))
    material = prepare_material(*stores, Recorded(), TrainingConfig(), None)
    taught, _ = teach(material, model, realign=True, cache=tmp_path / "cache")
    for part, targets in (taught.store, taught.targets), (taught.calibration, taught.calibration_targets):
        assert abs(np.median(lengths_of_s(part, targets, taught.phones)) - PHONE_S) < 0.02


def test_speech_without_labels_gets_the_teachers_without_its_flickers(tmp_path):
    labelled, unlabelled = read_corpus(write_corpus(tmp_path / "corpus", {"ta": 1}, recordings=2))
    store = store_corpus(
        [labelled], tmp_path / "pcm", learners=[LearnerRecording(unlabelled.audio, "one", {})]
    )
    classes, times_s = ("", "a", "s"), np.arange(0.01, 2, 0.02)
    heard = np.array([0, 1, 2, 1, 2, 0])[np.searchsorted([0.2, 0.6, 0.62, 1.0, 1.1], times_s)]
    table = np.float16(0.03 + 0.9 * np.eye(3, 3 + SUMMARY_SIZE)[heard])
    taught = with_labels(store, TeacherTargets(table, store.utterances[-1].first_s + times_s), classes)
    learner, phones = taught.utterances[-1], make_targets(taught.counts, ["speech"], classes, Goals()).phone
    assert [classes[index] for index in phones[learner.kinds]] == ["", "a", "s", ""]
    np.testing.assert_allclose(learner.bounds_s[1:-1], [0.2, 1.0, 1.1], atol=0.01)


def test_encodings_are_kept_by_the_weights_and_not_by_their_name(tmp_path, model):
    store = store_corpus(
        read_corpus(write_corpus(tmp_path / "corpus", {"ta": 1}, recordings=1)), tmp_path / "pcm"
    )
    (before,) = encodings.Encoder(model, tmp_path).encode(store)
    save_file({"spectra": np.full(1, 2.0)}, tmp_path / "model.safetensors")
    (after,) = encodings.Encoder(model, tmp_path).encode(store)
    np.testing.assert_allclose(after.read(), 2 * before.read(), atol=1e-3)
