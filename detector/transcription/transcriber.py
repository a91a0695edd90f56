"""16 kHz samples in, phones out: the one decoder of files, microphones and sockets."""

import math

import numpy as np

from ..bundle import Bundle
from ..errors import BundleError
from ..frames import HeardPhone
from ..inference.steps import Steps
from ..manifest import BOUNDARY_HEAD, PHONE_HEAD
from ..timing import HOP_S, SAMPLE_RATE, frame_time
from .decoder import Decoder, Segments
from .inventory import Inventory, read_inventory


class Transcriber:
    """`segments` are those behind the phones of the last call."""

    def __init__(self, bundle: Bundle, inventory: Inventory | None = None) -> None:
        manifest = bundle.manifest
        self._steps = Steps(bundle, [PHONE_HEAD, BOUNDARY_HEAD])
        spec = self._steps.spec
        delay_frames = spec.heads[PHONE_HEAD].delay_frames
        if delay_frames != spec.heads[BOUNDARY_HEAD].delay_frames:
            raise BundleError(f"{bundle.folder.name}: its phone and boundary heads need the same delay")
        self._columns = spec.outputs(PHONE_HEAD).start, spec.outputs(BOUNDARY_HEAD).start
        labels = None if inventory is None else read_inventory(inventory)
        self._decoder = Decoder(
            manifest.phones, manifest.phone_shares, delay_frames, manifest.decoder, labels
        )
        self._calibration = manifest.decoder.confidence
        self._start = 0
        self.duration_s = 0.0

    def push(self, samples: np.ndarray) -> list[HeardPhone]:
        """The phones that became final."""
        self._steps.push(samples)
        self.duration_s = self._steps.tape.end / SAMPLE_RATE
        return self._phones(self._read(last=False))

    def finish(self) -> list[HeardPhone]:
        self._steps.finish()
        return self._phones(self._read(last=True))

    def _read(self, last: bool) -> Segments:
        return self._decoder.read(self._steps.answering(PHONE_HEAD), *self._columns, last)

    def _phones(self, segments: Segments) -> list[HeardPhone]:
        phones = []
        for end, label, probability, _ in segments.rows.tolist():
            if label:
                bias, by_probability, by_length = self._calibration
                odds = math.exp(bias) * probability**by_probability * (end - self._start) ** by_length
                phones.append(
                    HeardPhone(
                        self._decoder.labels[label],
                        _edge_s(self._start),
                        _edge_s(end),
                        round(odds / (1 + odds), 3),
                    )
                )
            self._start = end
        return phones


def _edge_s(frame: int) -> float:
    """The time between a frame and the one before."""
    return round(frame_time(frame) - HOP_S / 2, 4) if frame else 0.0
