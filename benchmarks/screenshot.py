"""Takes docs/page.png: the real page, paused on the sample's surest forecast. Needs Chromium on the PATH.

python benchmarks/screenshot.py [--audio FILE] [--at SECONDS] [--out docs/page.png]
"""

import argparse
import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright
from served import served

import phonoscope
from phonoscope.models import SAMPLE
from phonoscope.timing import nearest_frame

parser = argparse.ArgumentParser(description="Take the README's picture of the page.")
parser.add_argument("--audio", type=Path, help="a recording to show instead of the sample")
parser.add_argument("--at", type=float, help="the moment to pause on")
parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "page.png")
options = parser.parse_args()

if options.at is None:
    frames = phonoscope.detect(options.audio or SAMPLE)
    options.at = max(
        frames.forecasts, key=lambda each: each.place_probability * frames["vowel"][nearest_frame(each.time)]
    ).time

with served() as (address, _), sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1440, "height": 1040}, device_scale_factor=1.25)
    page.goto(f"http://{address}/")
    if options.audio:
        page.set_input_files("#file", options.audio)
    else:
        page.click("#sample")
    expect(page.locator("#csv")).to_be_enabled(timeout=30_000)
    page.locator("#position").fill(str(nearest_frame(options.at)))
    page.locator("#position").blur()
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")

picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(
    options.out, optimize=True
)
print(f"{options.out}: {options.out.stat().st_size // 1000} kB")
