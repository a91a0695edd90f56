from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from csv_rows import rows_of
from matplotlib.image import imread
from scipy import stats
from steady_vowels import RATE, VOWELS, vowel

import phonoscope
from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.models import SAMPLE
from phonoscope.phonology import parse_phone

LABELS = dict(zip(VOWELS, ["IY1", "EH2", "AA1", "AO1", "UW1", "ER0"], strict=True))
POINTS = 20, 35, 50, 65, 80
TABLE = Path("out/vowels.csv")


def word_list(f0=110, scale=1.0):
    """Three seconds of sound, and its phones: each vowel between H and D, then a pause."""
    sounds, phones = [], []
    for at, (name, formants) in zip(np.arange(6) / 2, VOWELS.items(), strict=True):
        sounds.append(np.pad(vowel(f0, np.multiply(formants, scale), scale, 0.3), (800, 2400)))
        edges = at + np.array([0, 0.05, 0.35, 0.4])
        phones += map(Interval, edges, edges[1:], ["HH", LABELS[name], "D"])
    return np.concatenate(sounds), phones


def save(name, samples, tiers):
    Path(name).parent.mkdir(exist_ok=True)
    soundfile.write(f"{name}.wav", samples, RATE)
    write_textgrid(f"{name}.TextGrid", tiers, len(samples) / RATE)


def measured(run, *options):
    result = run("vowels", ".", "--phones", ".", "--out", "out", "--no-charts", *options)
    assert result.returncode == 0, result.stderr
    return pd.read_csv(TABLE), result.stderr


def formants(table, point=50, suffix=""):
    return table[[f"f{number}_{point}{suffix}" for number in (1, 2, 3)]].to_numpy()


def test_a_row_tells_of_its_vowel_and_a_chart_is_drawn(run):
    samples, phones = word_list()
    save("ann", samples, {"words": [Interval(0, 0.4, "heed")], "phones": phones})
    result = run("vowels", "ann.wav", "--phones", "ann.TextGrid", "--out", "out", terminal=True)
    assert result.stdout.splitlines()[1].split()[:5] == ["ann", "1", "6", "6", "110"]
    assert [*rows_of(TABLE)[0].values()][:11] == [
        *("ann.wav", "ann", "heed", "IY1", "IY", "1", "HH", "D", "0.0500", "0.3500", "0.3000")
    ]
    # F1 leans towards the nearest harmonic, by up to a quarter of f0.
    np.testing.assert_allclose(formants(pd.read_csv(TABLE)), [*VOWELS.values()], rtol=0.02, atol=110 / 4)
    assert imread("out/ann-vowels.png").std() > 0.02


def test_normalising_is_by_speaker_across_files(run):
    for name, f0, scale in ("ann/1", 200, 1.2), ("ann/2", 180, 1.15), ("bob/1", 110, 1):
        samples, phones = word_list(f0, scale)
        save(name, samples, {"phones": phones})
    table, said = measured(run)
    assert "A speaker is a folder" in said
    assert table.groupby("speaker").size().to_dict() == {"ann": 12, "bob": 6}
    for _, own in table.groupby("speaker"):
        for point in POINTS:
            lobanov = stats.zmap(formants(own, point), formants(own), ddof=1)
            nearey = np.log(formants(own, point) / stats.gmean(formants(own), axis=None))
            np.testing.assert_allclose(formants(own, point, "_lobanov"), lobanov, atol=1e-4)
            np.testing.assert_allclose(formants(own, point, "_nearey"), nearey, atol=1e-4)


def test_points_follow_a_diphthong_and_none_is_guessed(run):
    glide = vowel(110, np.linspace(VOWELS["a"], VOWELS["i"], 8000).T, seconds=0.5)
    samples = np.r_[glide, np.zeros(1600), vowel(110, VOWELS["a"], seconds=0.2), np.zeros(12000)]
    phones = [(0, 0.5, "AY1"), (0.6, 1.1, "ˈáː"), (1.2, 1.3, "spn"), (1.3, 1.4, "ə"), (1.4, 1.5, "$")]
    save("a", samples, {"phones": [Interval(*each) for each in phones]})
    table, said = measured(run)
    f2 = table[[f"f2_{point}" for point in POINTS]].to_numpy()
    np.testing.assert_allclose(f2[0], np.interp(POINTS, (0, 100), (1250, 2200)), rtol=0.04)
    assert np.isfinite(f2[1:]).tolist() == [[True, True, False, False, False], [False] * 5]
    assert [[row[name] for name in ("vowel", "stress", "before", "note")] for row in rows_of(TABLE)] == [
        ["AY", "1", "", ""],
        ["aː", "1", "", "no voice"],
        ["ə", "", "spn", "no voice"],
    ]
    assert table["f1_50_lobanov"].isna().all() and "not normalised" in said and "'$' × 1" in said


def test_two_speakers_are_measured_on_their_channels_or_flagged_where_they_overlap(run):
    (ann, phones), (bob, _) = word_list(200, 1.2), word_list()
    later = [Interval(each.start + 2.5, each.end + 2.5, each.label) for each in phones]
    stereo = np.c_[np.pad(bob, (40000, 0)), np.pad(ann, (0, 40000))]
    save("talk", stereo, {"Ann - phones": phones, "../Bob - phones": later})
    table, _ = measured(run, "--charts")
    np.testing.assert_allclose(table["f0"], [200] * 6 + [110] * 6, rtol=0.02)
    assert table["note"].isna().all()
    assert {path.name for path in Path("out").glob("*.png")} == {"Ann-vowels.png", "_Bob-vowels.png"}

    soundfile.write("talk.wav", stereo.mean(1), RATE)
    table, _ = measured(run, "--tier", 1)
    assert table["note"].fillna("").tolist() == [""] * 5 + ["overlap"]
    assert table["f2_50_lobanov"][:5].mean() == pytest.approx(0, abs=1e-3)


def test_without_textgrids_it_measures_the_vowels_that_it_hears(run):
    assert run("vowels", "--sample", "--out", "out", "--no-charts").returncode == 0
    phones = [phone for phone in phonoscope.transcribe(SAMPLE) if parse_phone(phone.label).is_vowel]
    heard = pd.read_csv(TABLE)
    assert heard["label"].tolist() == [phone.label for phone in phones] and heard["confidence"].min() > 0
    run("transcribe", "--sample", "--out", "a.TextGrid")
    run("vowels", "--sample", "--phones", "a.TextGrid", "--out", "out", "--no-charts")
    pd.testing.assert_frame_equal(
        heard.drop(columns="confidence"), pd.read_csv(TABLE).drop(columns="confidence")
    )


def test_silence_gives_a_header_and_a_users_table_is_kept(run):
    soundfile.write("a.wav", np.zeros(100), RATE)
    assert "no vowels" in run("vowels", "a.wav", "--out", "out").stderr and pd.read_csv(TABLE).empty
    TABLE.write_text("mine")
    assert run("vowels", "a.wav", "--out", "out").returncode == 1 and TABLE.read_text() == "mine"


def test_against_hillenbrands_corrected_formants(run, data):
    """Every tenth recording here; `docs/vowels.md` has the figures of all the test speakers."""
    folder = data("hillenbrand")
    truth = pd.read_csv(folder / "formants.tsv", sep="\t").sort_values("file")[::10]
    for row in truth.itertuples():
        Path(row.file).symlink_to(folder / row.file)
        phones = [Interval(row.start_ms / 1000, row.end_ms / 1000, "ə")]
        write_textgrid(Path(row.file).with_suffix(".TextGrid"), {"phones": phones}, 0)
    table, _ = measured(run, "--jobs", 1)
    for point in 20, 50, 80:
        true_hz = formants(truth, point)
        errors = np.abs(formants(table, point)[true_hz > 0] / true_hz[true_hz > 0] - 1)
        assert np.nanmedian(errors) < 0.02 and (errors < 0.1).mean() > 0.93
