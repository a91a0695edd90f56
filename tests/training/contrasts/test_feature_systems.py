import pytest
from contrast_corpus import cells_of, evaluate
from file_server import serve_files

from phonoscope.errors import CorpusError
from phonoscope.training.contrasts import feature_systems
from phonoscope.training.contrasts.feature_systems import FeatureTable
from phonoscope.training.corpora.download import download

TABLE = "segment\tlong\thigh\tlowVowel\tremarks\ni\t-\t+\t-\na\t-\t-\t+\nai\t-\t-,+\t+,-\nt\t-\t0\t0\n"


def test_panphon_agrees_with_its_own_package():
    panphon = pytest.importorskip("panphon", reason="it has no wheel for Python 3.13")

    theirs, ours = panphon.FeatureTable(), FeatureTable.load("panphon", None)
    assert ours.features == theirs.names
    spellings = {"tʃ": "t͡ʃ", "g": "ɡ", "bʱ": "b̤", "a:": "aː", "ɳ": "ɳ", "ẽ": "ẽ", "IY1": "i"}
    for feature in ours.features:
        values = {label: theirs.fts(spelling)[feature] for label, spelling in spellings.items()}
        assert ours.classes(feature, spellings) == {
            label: value > 0 for label, value in values.items() if value
        }


def test_phoible_as_published(data):
    table = FeatureTable.load("phoible", str(data("phoible")))
    assert len(table.features) == 37
    assert table.classes("high", ["k", "i", "a", "t", "ɳː"]) == {"k": True, "i": True, "a": False}
    assert table.classes("long", ["ɳ", "ɳː", "dʒʱ"]) == {"ɳ": False, "ɳː": True, "dʒʱ": False}


def test_a_sweep_of_a_downloaded_table(tones, tmp_path, monkeypatch):
    with serve_files({"/table.tsv": TABLE.encode()}) as server:
        monkeypatch.setattr(
            feature_systems, "download", lambda _: download(f"{server.url}/table.tsv", tmp_path)
        )
        evaluation = evaluate(tones, tmp_path, sweep=("phoible",), contrasts=("close",), hold_out=("ta",))
    aocs = cells_of(evaluation).set_index("contrast")["aoc"]
    assert list(aocs.index) == ["close", "phoible:long", "phoible:high", "phoible:lowvowel"]
    assert aocs["phoible:high"] == aocs["close"]
    assert aocs.isna().tolist() == [False, True, False, False]
    assert evaluation.notes == ["Not in the phoible table, so left out of its contrasts: s."]


def test_another_table_is_refused(tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(CorpusError, match="no column 'segment'"):
        FeatureTable.load("phoible", str(tmp_path / "other.csv"))
