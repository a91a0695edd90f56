"""A microphone's blocks, recorded on a thread of their own, so that slow output never costs the recording."""

import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Self

import numpy as np

from .microphone import BLOCK_S, Microphone

MAX_BEHIND_S = 300.0


class Relay:
    """A context manager, inside the microphone's. `blocks` gives what was heard, for up to `duration_s`.

    If their reader falls more than `MAX_BEHIND_S` behind, it gets silence for `skipped_s`, to bound memory.
    """

    def __init__(
        self, microphone: Microphone, record: Callable[[np.ndarray], None] | None, duration_s: float | None
    ) -> None:
        self.heard_s = self.skipped_s = 0.0
        self._microphone, self._record = microphone, record
        self._limit = None if duration_s is None else round(duration_s * microphone.sample_rate)
        # A number stands for so many skipped samples, and None for the end.
        self._queue: SimpleQueue[np.ndarray | int | Exception | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_fault: object) -> None:
        self._microphone.stop()
        self._thread.join()

    def blocks(self) -> Iterator[np.ndarray]:
        while (item := self._queue.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield from self._microphone.silence(item) if isinstance(item, int) else [item]

    def _run(self) -> None:
        rate = self._microphone.sample_rate
        heard = skipped = 0
        fault = None
        try:
            for block in self._microphone.blocks():
                block = block[: None if self._limit is None else self._limit - heard]
                if self._record:
                    self._record(block)
                heard += len(block)
                self.heard_s = heard / rate
                if self._queue.qsize() * BLOCK_S >= MAX_BEHIND_S:
                    skipped += len(block)
                    self.skipped_s += len(block) / rate
                else:
                    if skipped:
                        self._queue.put(skipped)
                    skipped = 0
                    self._queue.put(block)
                if heard == self._limit:
                    break
        except Exception as error:  # raised to the reader, after what was heard before it
            fault = error
        self._microphone.stop()
        self._queue.put(skipped)
        self._queue.put(fault)
