"""Headless Chromium whose microphone is a WAV file."""

import shutil
from contextlib import contextmanager

import pytest
import soundfile
from live_server import refrain
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@contextmanager
def chromium(folder):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    soundfile.write(folder / "microphone.wav", refrain(), 16000)
    arguments = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={folder / 'microphone.wav'}",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=arguments)
