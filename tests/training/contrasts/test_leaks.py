"""Nothing of a test set may reach the model that is tested on it."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from contrast_corpus import cells_of, evaluate, relabel

from phonoscope.training.contrasts import rows, search
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.paper.features import plan_shards
from phonoscope.training.paper.fitting import fit_network, score

ALL_GRIDS = ("languages", "families", "held-out")


@pytest.fixture
def fits(monkeypatch):
    """Every network that is fitted, by a row or by its search, with the examples that it was given."""
    made = []

    def recording_fit(examples, *arguments):
        fit = fit_network(examples, *arguments)
        made.append((examples, fit.network))
        return fit

    monkeypatch.setattr(rows, "fit_network", recording_fit)
    monkeypatch.setattr(search, "fit_network", recording_fit)
    return made


@pytest.mark.parametrize("settings", [{"grids": ALL_GRIDS}, {"hold_out": ("ta",), "search_trials": 2}])
def test_swapping_the_test_languages_classes_mirrors_its_aoc(editable_tones, tmp_path, settings):
    def into_tamil():
        table = cells_of(evaluate(editable_tones, tmp_path / "cache", sampling={"max_test": 200}, **settings))
        return table.query("test == 'ta' and split == 'language'")["aoc"].to_numpy()

    before = into_tamil()
    relabel(editable_tones / "ta", {"i": "a", "a": "i"})
    assert len(before) and (before > 1).all() and (before < 30).all()
    np.testing.assert_allclose(into_tamil(), 100 - before, atol=1e-9)


def test_no_speaker_or_language_is_on_both_sides(tones, tmp_path, fits, monkeypatch):
    scored = []
    monkeypatch.setattr(rows, "score", lambda *arguments: scored.append(arguments) or score(*arguments))
    evaluation = evaluate(tones, tmp_path, grids=ALL_GRIDS, repeats=1)

    owners = {}
    for shard in plan_shards(read_corpus(tones), tmp_path / "features"):
        starts = np.cumsum([0, *shard.contents()])
        owners |= {
            (shard.path.name, start): each for start, each in zip(starts, shard.recordings, strict=False)
        }

    def traits(examples, *names):
        places = examples.positions[["shard", "first"]].tolist()
        heard = {owners[examples.shards.paths[shard][-36:], first] for shard, first in places}
        return [{getattr(each, name) for each in heard} for name in names]

    diagonals = []
    for (network,), tested, _ in scored:
        trained = next(examples for examples, fitted in fits if fitted is network)
        sides = (traits(examples, "language", "speaker", "sentence") for examples in (trained, tested))
        languages, speakers, sentences = map(set.intersection, *sides)
        if languages:
            diagonals += languages
            assert not sentences
        assert speakers <= {"kn/kn0"}  # its only speaker
    assert sorted(diagonals) == ["hi", "kn", "ta"]
    table = cells_of(evaluation)
    assert len(scored) == table["aoc"].count() - 1 == 16  # Dravidian → hi is also rest → hi
    assert table.query("split != 'language'")["split"].to_dict() == {
        ("hi", "hi"): "speaker",
        ("kn", "kn"): "sentence",
        ("ta", "ta"): "speaker",
    }


def test_the_test_languages_audio_changes_no_scaling_weight_or_search(editable_tones, tmp_path, fits):
    def run():
        fits.clear()
        table = cells_of(evaluate(editable_tones, tmp_path / "cache", hold_out=("ta",), search_trials=2))
        networks = [[network.mean, network.deviation, *network.parameters] for _, network in fits]
        return table["aoc"].item(), networks

    aoc, networks = run()
    for audio in editable_tones.glob("ta/*/*.wav"):
        samples, rate = soundfile.read(audio)
        soundfile.write(audio, np.convolve(samples, np.ones(9) / 300, "same"), rate)
    changed_aoc, later_networks = run()
    assert changed_aoc != aoc
    assert len(networks) == 2 + 1 + 2  # trials, the settings that they must beat, and repeats
    np.testing.assert_equal(later_networks, networks)


def test_the_same_seed_gives_the_same_table(tones, tmp_path):
    first, again, other = (
        cells_of(evaluate(tones, tmp_path / name, seed=seed)) for name, seed in [("a", 5), ("b", 5), ("c", 6)]
    )
    pd.testing.assert_frame_equal(first, again)
    assert (first["aoc"] != other["aoc"]).all()


def test_a_cell_is_the_same_whatever_else_is_run(tones, tmp_path):
    whole = cells_of(evaluate(tones, tmp_path / "a", contrasts=("delayed_release", "close")))
    pair = cells_of(evaluate(tones, tmp_path / "b", languages=("ta", "hi")))
    pd.testing.assert_frame_equal(whole.query("contrast == 'close'").loc[pair.index], pair)
