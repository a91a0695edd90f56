"""A file streamed over the WebSocket: prints its rows as CSV, and other messages to standard error.

python demos/stream_file.py AUDIO [--server ws://127.0.0.1:8765] [--ipa "k a n n a ɖ a"]
"""

import argparse
import asyncio
import csv
import json
import sys
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from phonoscope.formats.audio import AudioFile


async def send(socket: ClientConnection, audio: AudioFile, ipa: str | None) -> None:
    # If the server closes early, it is the reader that learns why.
    with suppress(ConnectionClosed):
        for samples in audio.blocks():
            await socket.send(samples.astype("<f4").tobytes())
        await socket.send(json.dumps({"type": "end", "ipa": ipa}))


async def main(path: str, server: str, ipa: str | None) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    with AudioFile(path) as audio:
        async with connect(f"{server}/stream?sample_rate={audio.sample_rate}&encoding=f32le") as socket:
            # Read while sending: the server stops taking audio from a client that leaves its results unread.
            sending = asyncio.create_task(send(socket, audio, ipa))
            async for text in socket:
                message = json.loads(text)
                if message["type"] == "ready":
                    table.writerow(message["columns"])
                elif message["type"] == "frames":
                    table.writerows(message["rows"])
                elif message["type"] == "error":
                    sys.exit(message["message"])
                else:
                    print(text, file=sys.stderr)
            await sending


parser = argparse.ArgumentParser(description="Stream a file to `phonoscope serve`.")
parser.add_argument("path")
parser.add_argument("--server", default="ws://127.0.0.1:8765")
parser.add_argument("--ipa", help="the phones that were meant, to have them scored")
asyncio.run(main(**vars(parser.parse_args())))
