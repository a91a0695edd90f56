"""In new processes with an empty home, and none of the settings by which dependencies spare test runs."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="knows where Linux programs keep their files")
DETECT = "import phonoscope, phonoscope.models; phonoscope.detect(phonoscope.models.SAMPLE)"


def left_in_home(home, *arguments):
    home.mkdir()
    subprocess.run([sys.executable, *arguments], env={"HOME": str(home), "PATH": os.defpath}, check=True)
    return [
        path for path in home.rglob("*") if path.is_file() and not {"matplotlib", "numba"} & {*path.parts}
    ]


def test_the_library_leaves_nothing(tmp_path):
    assert left_in_home(tmp_path / "home", "-c", DETECT) == []


def test_a_command_and_its_workers_leave_nothing(tmp_path):
    from phonoscope.models import SAMPLE

    (tmp_path / "a.flac").write_bytes(SAMPLE.read_bytes())
    arguments = "detect", "--sample", tmp_path / "a.flac", "--jobs", "2", "--out", tmp_path / "out"
    assert left_in_home(tmp_path / "home", "-m", "phonoscope.cli", *arguments) == []


def test_events_are_turned_off_where_onnx_runtime_was_imported_first():
    """With a stand-in, since the real one would report its own import."""
    program = """import sys, types
sys.modules["onnxruntime"] = types.SimpleNamespace(disable_telemetry_events=lambda: print("off"))
import phonoscope"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "off\n"


def test_the_teachers_download_tells_nothing_about_the_machine(tmp_path):
    pytest.importorskip("huggingface_hub")
    check = "import phonoscope, huggingface_hub.constants as c; assert c.HF_HUB_DISABLE_TELEMETRY"
    assert left_in_home(tmp_path / "home", "-c", check) == []
