import numpy as np
import pytest
from contrast_corpus import write_corpus

from phonoscope.errors import CorpusError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import read_phones
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.timing import nearest_frame
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.paper import heads as paper
from phonoscope.training.paper.heads import PAPER_HEADS, fit_paper_networks
from phonoscope.training.paper.method import NetworkSettings, PaperSettings, SamplingSettings
from phonoscope.training.scoring.metrics import aoc_percent

SETTINGS = PaperSettings(
    SamplingSettings(max_train=1200),
    NetworkSettings(hidden_units=(16,), optimizer="adam", learning_rate=0.003, max_steps=60),
)


def logits(model, samples):
    padded = np.pad(mfcc_with_deltas(samples), ((20, 19), (0, 0)))
    windows = np.array([padded[frame : frame + 40] for frame in range(len(padded) - 39)])
    return dict(zip(PAPER_HEADS, model(windows).numpy().T, strict=True))


def test_the_model_reads_raw_windows_and_a_rerun_trains_only_what_is_missing(tmp_path, monkeypatch):
    labels = ("i", "u", "a", "s", "ʈ", "d") * 4
    *recordings, unseen = read_corpus(write_corpus(tmp_path / "corpus", {"kn": 5}, labels, 25))
    model = fit_paper_networks(recordings, SETTINGS, 0, tmp_path)

    samples, phones = read_speech(unseen.audio), read_phones(unseen.grid)
    centres = [nearest_frame((phone.start + phone.end) / 2) for phone in phones]
    is_vowel = [phone.label in "iua" for phone in phones]
    heard = logits(model, samples)
    for head in "vowel", "high_specified":
        assert aoc_percent(is_vowel, heard[head][centres]) < 5
    assert (heard["speech"][centres] > 0).mean() > 0.9
    assert (logits(model, samples / 100)["speech"][centres] > 0).mean() > 0.9
    assert logits(model, np.zeros(16_000))["speech"].max() < 0

    fits, fit_network = [], paper.fit_network
    monkeypatch.setattr(paper, "fit_network", lambda *arguments: fits.append(1) or fit_network(*arguments))
    next(tmp_path.glob("front-*.npz")).unlink()
    np.testing.assert_equal(logits(fit_paper_networks(recordings, SETTINGS, 0, tmp_path), samples), heard)
    assert len(fits) == 1


def test_a_corpus_that_lacks_a_class_is_refused(tmp_path):
    recordings = read_corpus(write_corpus(tmp_path / "corpus", {"kn": 1}, recordings=3))
    with pytest.raises(CorpusError, match="30 positive and 0 negative examples of front"):
        fit_paper_networks(recordings, SETTINGS, 0, tmp_path)
