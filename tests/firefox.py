"""The system's own Firefox, headless, driven over WebDriver BiDi, with a virtual microphone and loudspeaker.

Playwright expects two things of BiDi that Firefox ESR doesn't have yet: a command for the colour scheme,
and an id on each download. So it starts this file in Firefox's place, which adds them and relays the rest.
"""

import asyncio
import json
import re
import shlex
import shutil
import sys
from contextlib import contextmanager

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

UNKNOWN_COMMAND = "emulation.setMediaFeaturesOverride"
ANNOUNCEMENT = "WebDriver BiDi listening on "
PREFERENCES = {
    "media.navigator.permission.disabled": True,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": False,  # Spare processes cost more than a short test.
}


@contextmanager
def firefox(folder):
    # Imported here, as the relay needs none of them and should start quickly.
    import numpy as np
    import pytest
    import soundfile
    from live_server import refrain
    from playwright.sync_api import sync_playwright
    from virtual_microphone import virtual_microphone

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs firefox-esr on the PATH")
    launcher = folder / "firefox"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, __file__, program])} "$@"\n')
    launcher.chmod(0o700)
    soundfile.write(folder / "microphone.wav", np.tile(refrain(), 900), 16000)
    with (
        virtual_microphone() as microphone,
        microphone.start("paplay", folder / "microphone.wav") as voice,
        sync_playwright() as playwright,
    ):
        try:
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=launcher,
                firefox_user_prefs=PREFERENCES,
                env=microphone.environment,
            )
        finally:
            voice.kill()


async def relay(command):
    browser = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
    async for line in browser.stderr:
        if announced := re.search(f"{ANNOUNCEMENT}(\\S+)", line.decode()):
            break

    async def converse(driver):
        async def answer():
            async for text in session:
                reply = json.loads(text)
                if reply.get("method", "").startswith("browsingContext.download"):
                    reply["params"].setdefault("download", reply["params"]["url"])
                await driver.send(json.dumps(reply))

        async with connect(f"{announced[1]}/session", proxy=None, **unlimited) as session:
            answering = asyncio.create_task(answer())
            async for text in driver:
                request = json.loads(text)
                if request["method"] == UNKNOWN_COMMAND:
                    await driver.send(json.dumps({"type": "success", "id": request["id"], "result": {}}))
                else:
                    await session.send(text)
            answering.cancel()

    unlimited = {"max_size": None, "ping_interval": None, "open_timeout": None, "close_timeout": 0}
    async with serve(converse, "127.0.0.1", 0, **unlimited) as server:
        print(f"{ANNOUNCEMENT}ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await browser.communicate()


if __name__ == "__main__":
    asyncio.run(relay(sys.argv[1:]))
