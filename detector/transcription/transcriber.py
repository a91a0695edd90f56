"""16 kHz samples in, phones out: the one decoder of files, microphones and sockets."""

from collections.abc import Iterable, Iterator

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
    """Gives the same phones however the audio is cut. `duration_s` is how much it has taken."""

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
        self._scribe = Scribe(self._decoder.alphabet, manifest.decoder)
        self.duration_s = 0.0

    def push(self, samples: np.ndarray) -> list[HeardPhone]:
        """The phones that became final."""
        self._steps.push(samples)
        self.duration_s = self._steps.tape.end / SAMPLE_RATE
        return self._read(last=False)

    def finish(self) -> list[HeardPhone]:
        self._steps.finish()
        return self._read(last=True)

    def phones_in(self, blocks: Iterable[np.ndarray]) -> Iterator[HeardPhone]:
        """Those of a whole recording, each as it becomes final."""
        for block in blocks:
            yield from self.push(block)
        yield from self.finish()

    @property
    def phone_logits(self) -> np.ndarray:
        """[frames, classes] for the frames that the last call reached. They hold until the next."""
        return self._steps.answering(PHONE_HEAD)[:, self._steps.spec.outputs(PHONE_HEAD)]

    def _read(self, last: bool) -> list[HeardPhone]:
        return self._scribe.write(self._decoder.read(self._steps.answering(PHONE_HEAD), *self._columns, last))
