"""Scores utterances against the phones that were meant, in another process so that no stream waits."""

import asyncio
import signal
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict
from functools import partial

import numpy as np

import phonoscope
from phonoscope.bundle import aligning_model
from phonoscope.formats.json_events import rounded
from phonoscope.timing import SAMPLE_RATE
from phonoscope.workers import WorkerPool

from .protocol import message


class Scorer:
    """The process starts with the first request: a server that is never asked doesn't pay its memory."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._pool: WorkerPool | None = None

    async def score(self, samples: np.ndarray, ipa: str) -> bytes:
        """The `phones` message for 16 kHz samples."""
        # A service manager sends SIGTERM to every process, and the server still has answers to finish.
        pool = self._pool = self._pool or WorkerPool(
            1, partial(signal.signal, signal.SIGTERM, signal.SIG_IGN)
        )
        try:
            return await asyncio.wrap_future(pool.submit(_phones_message, samples, ipa, self._model))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _phones_message(samples: np.ndarray, ipa: str, model: str) -> bytes:
    phones = phonoscope.align(samples, ipa=ipa, sample_rate=SAMPLE_RATE, model=aligning_model(model))
    frames = phonoscope.detect(samples, sample_rate=SAMPLE_RATE, model=model)
    scores = zip(phonoscope.score_phones(frames, phones), phones, strict=True)
    return message(
        "phones",
        phones=[rounded(asdict(score) | {"confidence": phone.confidence}) for score, phone in scores],
    )
