"""What a phone head and a boundary head might answer, for tests that need the truth."""

import numpy as np

CLASSES = ("", "a", "aː", "ã", "i", "ɪ", "u", "e", "k", "kʰ", "t", "ʈ", "b", "m", "n", "nː", "s", "l", "j")
SHARES = (1 / len(CLASSES),) * len(CLASSES)


def logits_of(*stretches):
    """Each stretch is a class or {class: probability}, and its frames. The boundary head comes last."""
    rows = []
    for chances, frames in stretches:
        chances = {chances: 1} if isinstance(chances, str) else chances
        stretch = np.tile([*np.log([chances.get(name, 1e-6) for name in CLASSES]), -4], (frames, 1))
        stretch[[0, -1], -1] = 1
        rows.append(stretch)
    return np.vstack(rows).astype(np.float32)
