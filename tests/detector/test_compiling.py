import os
import subprocess
import sys

KERNEL = """from phonoscope.compiling import compiled
from .middle import SCALE

@compiled()
def scaled(value):
    return SCALE * value
"""
RUN = "from package.kernel import scaled; print(scaled(10), len(scaled.stats.cache_hits))"


def write_package(folder, scale):
    (folder / "package").mkdir(exist_ok=True)
    sources = {"kernel": KERNEL, "middle": "from .constants import SCALE", "constants": f"SCALE = {scale}"}
    for name, source in sources.items():
        (folder / "package" / f"{name}.py").write_text(source)


def run(folder, **environment):
    command = [sys.executable, "-B", "-c", RUN]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True).split()


def test_the_cache_is_used_until_an_imported_file_changes(tmp_path):
    write_package(tmp_path, 2)
    assert run(tmp_path) == ["20", "0"]
    assert run(tmp_path) == ["20", "1"]
    write_package(tmp_path, 3)
    assert run(tmp_path) == ["30", "0"]


def test_no_writable_folder_is_needed(tmp_path):
    write_package(tmp_path, 2)
    # A file in a folder's place stops even root.
    blocked = tmp_path / "package" / "__pycache__"
    blocked.touch()
    assert run(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked), NUMBA_CACHE_DIR="") == ["20", "0"]
