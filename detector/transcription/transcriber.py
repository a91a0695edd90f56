"""16 kHz samples in, phones out: the one decoder of files, microphones and sockets."""

import numpy as np

from ..bundle import Bundle
from ..errors import BundleError
from ..frames import HeardPhone
from ..inference.steps import Steps
from ..manifest import BOUNDARY_HEAD, PHONE_HEAD
from ..timing import SAMPLE_RATE
from .decoder import Decoder
from .inventory import Inventory, read_inventory
from .scribe import Scribe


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
        self._scribe = Scribe(self._decoder.alphabet, manifest.decoder.confidence)
        self.duration_s = 0.0

    def push(self, samples: np.ndarray) -> list[HeardPhone]:
        """The phones that became final."""
        self._steps.push(samples)
        self.duration_s = self._steps.tape.end / SAMPLE_RATE
        return self._read(last=False)

    def finish(self) -> list[HeardPhone]:
        self._steps.finish()
        return self._read(last=True)

    def _read(self, last: bool) -> list[HeardPhone]:
        self.segments = self._decoder.read(self._steps.answering(PHONE_HEAD), *self._columns, last)
        return self._scribe.write(self.segments)
