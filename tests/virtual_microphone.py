"""A private PulseAudio server whose default source hears whatever is played into it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from ctypes.util import find_library
from dataclasses import dataclass
from pathlib import Path

import pytest
from live_server import wait_until

# ALSA, and so PortAudio, gets this one device and none of the machine's own.
ALSA_CONFIGURATION = "pcm.default { type pulse }\nctl.default { type pulse }\n"


@dataclass
class VirtualMicrophone:
    environment: dict
    server: subprocess.Popen

    def start(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.environment, **pipes | options)

    def play(self, path):
        subprocess.run(["paplay", "--latency-msec=500", path], env=self.environment, check=True, timeout=60)


@contextmanager
def virtual_microphone():
    if not (shutil.which("pulseaudio") and shutil.which("paplay") and find_library("portaudio")):
        pytest.skip("needs pulseaudio, pulseaudio-utils, libasound2-plugins and libportaudio2")
    # Not pytest's folder: a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        socket, alsa = Path(folder, "socket"), Path(folder, "alsa.conf")
        alsa.write_text(ALSA_CONFIGURATION)
        environment = os.environ | {
            "PULSE_SERVER": f"unix:{socket}",
            "ALSA_CONFIG_PATH": str(alsa),
            **dict.fromkeys(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], folder),
        }
        command = [
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-target=null"),
            "--load=module-null-sink rate=44100 norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        private = {"HOME": folder, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        with subprocess.Popen(command, env=environment | private, stderr=subprocess.DEVNULL) as server:
            try:
                wait_until(socket.exists)
                yield VirtualMicrophone(environment, server)
            finally:
                server.kill()
