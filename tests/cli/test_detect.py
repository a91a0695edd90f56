import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile
from audio_files import WRITERS, wav_bytes
from matplotlib.image import imread
from praatio import textgrid
from steady_vowels import VOWELS, vowel

import phonoscope
from phonoscope.cli.main import main
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.models import SAMPLE
from phonoscope.results import LEDGER_NAME

COMMAND = [sys.executable, "-m", "phonoscope.cli", "detect"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def speech():
    return read_speech(SAMPLE)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, speech):
    """The working folder, with `a.wav` in it."""
    monkeypatch.chdir(tmp_path)
    Path("a.wav").write_bytes(wav_bytes(speech))


@pytest.fixture
def detect(monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["phonoscope", "detect", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capfd.readouterr()
        code = ending.value.code
        status, err = (1, err + code) if isinstance(code, str) else (code or 0, err)
        return subprocess.CompletedProcess(arguments, status, out, err)

    return run


def copy_to(*names):
    for name in map(Path, names):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.write_bytes(Path("a.wav").read_bytes())


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != LEDGER_NAME)
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def table_of(text):
    return np.genfromtxt(io.StringIO(text), delimiter=",", names=True)


def test_csv_and_json_lines_hold_what_python_gives(detect):
    frames = phonoscope.detect(SAMPLE)
    table = table_of(detect("--sample").stdout)
    objects = [json.loads(line) for line in detect("--sample", "--format", "jsonl").stdout.splitlines()]
    assert table.dtype.names == tuple(objects[0]) == frames.columns
    for column in frames.columns:
        rounding = 0.051 if column in ("intensity", "f0", "f1", "f2", "f3") else 0.00051
        np.testing.assert_allclose(table[column], frames[column], atol=rounding)
        np.testing.assert_array_equal(np.array([row[column] for row in objects], float), table[column])


def test_columns_and_a_stretch_of_time(detect):
    whole = detect("a.wav", "--columns", "nasal,f1").stdout.splitlines()
    part = detect("a.wav", "--columns", "nasal,f1", "--start", 0.5, "--end", 0.6).stdout.splitlines()
    assert part == ["time,nasal,f1", *whole[50:60]]


def test_a_terminal_gets_a_timeline(detect, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    monkeypatch.setenv("NO_COLOR", "1")
    lanes = [line for line in detect("a.wav").stdout.splitlines() if line.lstrip().startswith("vowel │")]
    assert "▇" in lanes[0] or "█" in lanes[0]


def test_a_textgrid_marks_what_the_frames_say(detect):
    assert detect("a.wav", "--out", "result.TextGrid").returncode == 0
    grid = textgrid.openTextgrid("result.TextGrid", includeEmptyIntervals=False)
    frames = phonoscope.detect("a.wav")
    assert {"speech", "retroflex"} < set(grid.tierNames) and "f1" not in grid.tierNames
    marked_s = sum(end - start for start, end, _ in grid.getTier("vowel").entries)
    assert 0 < marked_s == pytest.approx((frames["vowel"] >= 0.5).sum() / 100, rel=0.05)
    assert min(end - start for tier in grid.tiers for start, end, _ in tier.entries) > 0.029


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_is_finished_around_its_bad_files(detect, jobs):
    copy_to("in/x/same.wav", "in/y/same.wav", "in/y/same.flac", "in/ಕ a.b.WAV", "in/._same.wav")
    Path("in/bad\x1b.mp3" if os.name == "posix" else "in/bad.mp3").write_text("not audio")
    result = detect("in", "--out", "out", "--jobs", jobs)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "bad" in result.stderr and "\x1b" not in result.stderr
    assert files_in("out") == ["x/same.csv", "y/same.flac.csv", "y/same.wav.csv", "ಕ a.b.csv"]
    assert {Path("out", name).read_text() for name in files_in("out")} == {detect("a.wav").stdout}


def test_several_files_share_standard_output_in_order(detect):
    copy_to("=b.wav", "c.wav")
    result = detect("missing.wav", "c.wav", "=b.wav", "a.wav", "--columns", "vowel", "--jobs", 2)
    assert (result.returncode, result.stderr) == (1, "phonoscope: missing.wav: no such file or directory\n")
    count = len(phonoscope.detect("a.wav"))
    names = [row["file"] for row in csv.DictReader(io.StringIO(result.stdout))]
    assert names == ["c.wav"] * count + ["'=b.wav"] * count + ["a.wav"] * count


def test_a_users_own_files_are_kept_and_results_replaced(detect):
    copy_to("b.wav", "c.wav")
    Path("b.TextGrid").write_text("mine")
    for _ in range(2):
        result = detect(".", "--format", "textgrid", "--out", ".")
        assert result.returncode == 1
        assert result.stderr.count("\n") == 1 and "b.TextGrid: is your own" in result.stderr
    assert Path("b.TextGrid").read_text() == "mine" and Path("c.TextGrid").exists()
    Path("a.png").write_text("mine")
    assert "a.png: is your own" in detect("a.wav", "--plot").stderr
    copy_to("audio.csv")
    assert "is an input" in detect("audio.csv", "--out", ".").stderr
    assert Path("audio.csv").read_bytes() == Path("a.wav").read_bytes()


@pytest.mark.parametrize("phones", [[], ["--phones", "grid.TextGrid"]])
@pytest.mark.parametrize(("form", "name"), [("csv", "a.csv"), ("jsonl", "a.jsonl"), ("timeline", "a.txt")])
def test_only_overwrite_replaces_a_table_or_transcript(detect, form, name, phones):
    write_textgrid("grid.TextGrid", {"phones": [Interval(0.2, 0.3, "m")]}, 1)
    command = ["a.wav", "--format", form, "--out", ".", *phones]
    Path(name).write_text("time,nasal\n0.1,1\n")
    assert f"{name}: is your own" in detect(*command).stderr
    assert Path(name).read_text() == "time,nasal\n0.1,1\n"
    assert detect(*command, "--overwrite").returncode == detect(*command, "--end", 1).returncode == 0
    Path(name).write_bytes(Path(name).read_bytes().replace(b"2", b"3", 1))
    assert f"{name}: is your own" in detect(*command).stderr


def test_a_file_that_fails_halfway_leaves_the_earlier_result(detect, speech):
    detect("a.wav", "--out", "out")
    earlier = Path("out/a.csv").read_bytes()
    soundfile.write("a.wav", np.append(np.resize(speech, 600_000), np.nan), 16000, "FLOAT")
    assert "NaN" in detect("a.wav", "--out", "out").stderr
    assert files_in("out") == ["a.csv"] and Path("out/a.csv").read_bytes() == earlier


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--columns", "nasl"], "did you mean 'nasal'"),
        (["--model", "nothing"], "no shipped model"),
        (["--channel", 2], "a.wav: there is no channel 2"),
        (["--format", "textgrid", "--columns", "f0"], "f0 is no probability"),
        (["--format", "textgrid", "a.wav"], "give --out"),
        (["--format", "jsonl", "--out", "a.csv"], "doesn't match"),
        (["--out", "a.wav"], "needs a folder"),
        (["--start", 2, "--end", 1], "before --end"),
        (["--text", "she"], "needs --language"),
        (["--ipa", "a", "--phones", "a.TextGrid"], "only one"),
        (["--ipa", "a $"], "a.wav: '$' is not"),
        (["--phones", "a.TextGrid"], "a.TextGrid: no such file"),
        (["--phones", "a.TextGrid", "a.wav"], "must be the folder"),
        (["--start", 99], "before --start"),
    ],
)
def test_a_wrong_option_gets_one_line(detect, arguments, cause):
    result = detect("a.wav", *arguments)
    assert result.returncode == 1
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("count", [0, 100])
def test_a_file_with_no_frames_gives_empty_results(detect, count):
    Path("a.wav").write_bytes(wav_bytes(np.zeros(count)))
    for name in "csv", "jsonl", "textgrid", "timeline":
        assert detect("a.wav", "--format", name, "--out", "out").returncode == 0
    assert len(Path("out/a.csv").read_text().splitlines()) == 1
    assert not textgrid.openTextgrid("out/a.TextGrid", includeEmptyIntervals=False).tiers[0].entries


def test_plots_of_speech_and_of_nothing(detect):
    Path(r"$\ಕ$.wav" if os.name == "posix" else "$ಕ$.wav").write_bytes(wav_bytes([]))
    result = detect(".", "--plot", "--out", "out", "--jobs", 1, "--columns", "vowel,f0,f1")
    assert (result.returncode, result.stderr) == (0, "")
    nothing, spoken = (imread(path)[..., :3] for path in sorted(Path("out").glob("*.png")))
    coloured = [(np.ptp(image, axis=2) > 0.5).mean() for image in (nothing, spoken)]
    assert coloured[1] > 10 * coloured[0]
    assert detect("a.wav", "--plot", "--out", "out", "--columns", "f0").returncode == 0


@pytest.mark.parametrize(
    "name", ["mu-law.wav", "a.flac", "lame.mp3", "phone.m4a", "browser.webm", "film.mp4"]
)
def test_formats_give_the_same_features_at_the_same_times(detect, speech, name):
    at_48k = 3 * np.fft.irfft(np.fft.rfft(speech), 3 * len(speech)).astype(np.float32)
    WRITERS[name](Path(name), np.stack([at_48k, -at_48k], 1), 48000)
    expected, found = (
        table_of(detect(each, "--columns", "vowel").stdout)["vowel"] for each in ("a.wav", name)
    )
    errors = [np.abs(np.roll(found[: len(expected)], lag) - expected).mean() for lag in (-1, 0, 1)]
    assert np.argmin(errors) == 1 and errors[1] < 0.05


def test_a_row_per_phone_from_a_textgrid(detect, speech):
    end_s = round(len(speech) / 16000, 2)
    phones = [Interval(0.2, 0.3, "m"), Interval(0.3, 0.5, "=?"), Interval(end_s + 0.1, end_s + 0.2, "a")]
    write_textgrid("a.TextGrid", {"phones": phones}, end_s + 0.2)
    expected = phonoscope.score_phones(phonoscope.detect("a.wav"), phones)
    rows = list(csv.DictReader(io.StringIO(detect("a.wav", "--phones", "a.TextGrid").stdout)))
    assert [row["label"] for row in rows] == ["m", "'=?", "a"]
    assert [row["note"] for row in rows] == [score.note for score in expected]
    assert float(rows[0]["sibilant"]) == pytest.approx(expected[0].features["sibilant"], abs=0.0006)
    assert (rows[0]["duration"], rows[2]["vowel"]) == ("0.1000", "")

    lines = detect(".", "--phones", ".", "--format", "jsonl").stdout.splitlines()
    first, _, last = map(json.loads, lines)
    assert (first["file"], first["features"]["nasal"], last["f1"]) == ("a.wav", float(rows[0]["nasal"]), None)
    assert expected[0].note in detect("a.wav", "--phones", "a.TextGrid", "--format", "timeline").stdout


def test_each_speaker_is_measured_on_their_own_channel(detect):
    voices = [vowel(hz, VOWELS["a"], seconds=2) for hz in (220, 125)]
    voices[0][:8000] = voices[1][24000:] = 0
    soundfile.write("a.wav", np.stack(voices, 1), 16000)
    tiers = {
        "Ann - words": [Interval(0, 1.5, "=am")],
        "Ann - phones": [Interval(0, 0.6, "a"), Interval(0.6, 1.5, "m")],
        "Bo - phones": [Interval(0.5, 2, "i")],
    }
    write_textgrid("a.textgrid", tiers, 2)
    result = detect("a.wav", "--phones", ".", "--plot")
    rows = [
        (*map(row.get, ("speaker", "word", "label")), round(float(row["f0"]) / 5) * 5)
        for row in csv.DictReader(io.StringIO(result.stdout))
    ]
    assert rows == [("Ann", "'=am", "a", 125), ("Bo", "", "i", 220), ("Ann", "'=am", "m", 125)]
    assert Path("a.png").exists()
    assert (
        detect("a.wav", "--phones", ".", "--tier", 3).stdout.splitlines()[1:]
        == result.stdout.splitlines()[2:3]
    )


@posix_only
def test_a_pipe_can_be_aligned(detect):
    command = [*COMMAND, "/dev/stdin", "--ipa", "ʃ i"]
    piped = subprocess.run(command, input=Path("a.wav").read_bytes(), capture_output=True, check=True)
    assert piped.stdout.decode() == detect("a.wav", "--ipa", "ʃ i").stdout


def test_ipa_and_text_are_aligned_first(detect, speech):
    Path("a.wav").write_bytes(wav_bytes(speech[:8000]))
    Path("lexicon.tsv").write_text("she\tʃ i\n", "utf-8")
    by_ipa = detect("a.wav", "--ipa", "ʃ i").stdout
    by_text = detect("a.wav", "--text", "She!", "--language", "en", "--lexicon", "lexicon.tsv").stdout
    assert by_ipa.replace(",ʃ i,", ",she,") == by_text.lower()
    hiss, vowel = csv.DictReader(io.StringIO(by_ipa))
    assert float(hiss["sibilant"]) > 0.5 > float(vowel["sibilant"])


def test_a_closed_pipe_is_quiet_and_imports_are_lean(speech):
    Path("a.wav").write_bytes(wav_bytes(np.tile(speech, 10)))
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with open("log", "w") as log:  # noqa: PTH123
        process = subprocess.Popen([*COMMAND, "a.wav"], stdout=subprocess.PIPE, stderr=log, env=environment)
    assert process.stdout.readline().startswith(b"time,")
    process.stdout.close()
    process.wait(60)
    lines = Path("log").read_text().splitlines()
    assert all(line.startswith("import time:") for line in lines)
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "av" in imported and not imported & {"matplotlib", "rich", "tensorflow", "pandas"}


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_batch_leaves_no_half_result_and_no_worker(speech, ending):
    Path("in").mkdir()
    Path("in/0.wav").write_bytes(wav_bytes(np.resize(speech, 16000 * 60)))
    for index in range(1, 900):
        Path(f"in/{index}.wav").hardlink_to("in/0.wav")
    process = subprocess.Popen([*COMMAND, "in", "--out", "out", "--jobs", "2"], stderr=subprocess.PIPE)
    while len(files_in("out")) < 3 and process.poll() is None:
        time.sleep(0.01)
    workers = psutil.Process(process.pid).children()
    process.send_signal(signal.Signals[ending])
    # The workers hold the pipe too, so it closes only when they have ended.
    assert process.communicate(timeout=60)[1].strip() == b""
    assert process.returncode and len(workers) >= 2
    assert {len(path.read_bytes().splitlines()) for path in Path("out").glob("*.csv")} == {1 + 5998}
    assert ending == "SIGKILL" or all(name.endswith(".csv") for name in files_in("out"))


@posix_only
def test_a_full_disk_is_named_and_leaves_nothing(detect):
    import resource

    detect("a.wav")  # so that compiled code is cached before the limit
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, before[1]))
    try:
        result = detect("a.wav", "--out", "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert result.returncode == 1 and "a.csv: can't be written" in result.stderr
    assert files_in("out") == []
