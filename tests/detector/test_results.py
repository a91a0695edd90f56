import shutil

import pytest

from phonoscope.errors import OutputError
from phonoscope.results import LEDGER_NAME, Results


def write(path, text, command="search", overwrite=False):
    with Results(command, overwrite).write(path) as file:
        file.write(text)


def test_a_command_replaces_its_own_results_even_in_a_copy_of_the_folder(tmp_path):
    for text in "one", "one", "one", "two":
        write(tmp_path / "out" / "a.eaf", text)
    assert len((tmp_path / "out" / LEDGER_NAME).read_text().splitlines()) == 2
    shutil.copytree(tmp_path / "out", tmp_path / "copy", copy_function=shutil.copyfile)
    write(tmp_path / "copy" / "a.eaf", "three")
    assert (tmp_path / "copy" / "a.eaf").read_text() == "three"


@pytest.mark.parametrize("whose", ["own", "edited", "renamed", "another command's"])
def test_any_other_file_is_kept_until_overwrite(tmp_path, whose):
    path = tmp_path / "a.csv"
    if whose == "edited":
        write(path, "mind")
    elif whose == "renamed":
        write(tmp_path / "b.csv", "mine")
    elif whose == "another command's":
        write(path, "mine", "vowels")
    path.write_text("mine")
    with pytest.raises(OutputError, match="--overwrite"):
        write(path, "result")
    assert path.read_text() == "mine" and not [*tmp_path.glob("*.partial")]
    write(path, "result", overwrite=True)
    assert path.read_text() == "result"


def test_a_file_saved_during_the_work_is_kept(tmp_path):
    with pytest.raises(OutputError), Results("search").write(tmp_path / "a.csv"):
        (tmp_path / "a.csv").write_text("mine")
    assert (tmp_path / "a.csv").read_text() == "mine"


def test_an_empty_file_has_nothing_to_lose(tmp_path):
    (tmp_path / "a.csv").touch()
    write(tmp_path / "a.csv", "result")
    assert (tmp_path / "a.csv").read_text() == "result"


FIRST = "time,nasal,f1\n0.0125,0.000,\n0.0225,0.512,431.0\n0.0325,1.000,440.2\n"


def test_a_result_from_before_the_ledger_is_replaced(tmp_path):
    (tmp_path / "a.csv").write_bytes(FIRST.encode())
    write(tmp_path / "a.csv", "result", "detect")
    assert (tmp_path / "a.csv").read_text() == "result"


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("1.000", "1"), ("0.0225,0.512,431.0\n", ""), ("440.2", "440.2,check")]
)
def test_but_not_once_somebody_has_worked_on_it(tmp_path, old, new):
    (tmp_path / "a.csv").write_bytes(FIRST.replace(old, new).encode())
    with pytest.raises(OutputError):
        write(tmp_path / "a.csv", "result", "detect")
