"""Runs Phonet at its best, in its own environment: one thread, one network, every recording in one batch.

PYTHON benchmarks/phonet_peer.py RECORDINGS.npz RESULTS.npz

The input holds 16 kHz samples by name. The output holds [frames, classes] probabilities by the same names,
`classes`, and `seconds`: the least processor time that features and network took in three runs.
"""

import sys
import time

import numpy as np
import tensorflow as tf
from phonet import Phonet

BLOCK_FRAMES = 40
BATCH_BLOCKS = 256


def main(source: str, destination: str) -> None:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    with np.load(source) as file:
        recordings = {name: file[name].astype(float) for name in file.files}
    peer = Phonet(["all"])
    network = tf.function(peer.models, input_signature=[tf.TensorSpec([None, *peer.MU.shape])])

    def run() -> tuple[list[np.ndarray], float]:
        np.random.seed(0)  # Phonet pads with noise.
        began = time.process_time()
        frames = [peer.get_feat(samples, 16_000) for samples in recordings.values()]
        whole = [rows[: len(rows) - len(rows) % BLOCK_FRAMES] for rows in frames]
        blocks = np.float32((np.concatenate(whole).reshape(-1, *peer.MU.shape) - peer.MU) / peer.STD)
        batches = np.split(blocks, range(BATCH_BLOCKS, len(blocks), BATCH_BLOCKS))
        answers = np.concatenate(
            [np.stack([head[..., 1] for head in network(batch)], -1) for batch in batches]
        )
        seconds = time.process_time() - began
        return np.split(answers.reshape(-1, len(peer.names)), np.cumsum([*map(len, whole)])[:-1]), seconds

    tables, seconds = min((run() for _ in range(3)), key=lambda result: result[1])
    np.savez(destination, classes=peer.names, seconds=seconds, **dict(zip(recordings, tables, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
