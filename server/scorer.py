"""Scores utterances against what was meant, in another process so that no stream waits."""

import asyncio
import signal
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache, partial
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from phonoscope.bundle import load_bundle
from phonoscope.timing import SAMPLE_RATE
from phonoscope.workers import WorkerPool

from .protocol import End, message

if TYPE_CHECKING:
    from phonoscope.text.pronunciation import Pronouncer

# A pronouncer remembers every word, so each is dropped after so many texts.
_TEXTS_PER_PRONOUNCER = 100
_text_numbers = count()


class Scorer:
    """Its process is ready before any client comes, so that the first request is as quick as the rest."""

    def __init__(self, model: str) -> None:
        load_bundle(model)  # A wrong name shows at once.
        self._model = model
        self._pool = _new_pool()
        self.languages = self._pool.submit(_warm_up, model).result()

    async def score(self, samples: np.ndarray, target: End) -> bytes:
        """The `phones` message for 16 kHz samples."""
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(_phones_message, samples, target, self._model))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = _new_pool()
                self._pool.submit(_warm_up, self._model)
            raise

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> WorkerPool:
    # A service manager sends SIGTERM to every process, and the server still has answers to finish.
    return WorkerPool(1, partial(signal.signal, signal.SIGTERM, signal.SIG_IGN))


def _warm_up(model: str) -> dict[str, str]:
    """Loads models, tables and compiled code. Gives the languages whose text can be scored."""
    from phonoscope.text.pronunciation import available_languages

    languages = available_languages()
    hiss = np.random.default_rng(0).normal(0, 0.05, SAMPLE_RATE).astype(np.float32)
    _phones_message(hiss, End("end", ipa="m a | s i"), model)
    if "en" in languages:
        _phones_message(hiss, End("end", text="see me", language="en"), model)
    return languages


def _phones_message(samples: np.ndarray, target: End, model: str) -> bytes:
    # Not before: only the scoring process needs these.
    from phonoscope.alignment.aligner import transcript_words
    from phonoscope.assessing import assess_words

    if target.text is None:
        words = transcript_words(target.ipa, None, None, None)
    else:
        words = _pronouncer(target.language, next(_text_numbers) // _TEXTS_PER_PRONOUNCER).words(target.text)
    return message("phones", **assess_words([samples], words, target.language, model).as_json())


@lru_cache(maxsize=8)
def _pronouncer(language: str, generation: int) -> "Pronouncer":
    from phonoscope.text.pronunciation import Pronouncer

    return Pronouncer(language)
