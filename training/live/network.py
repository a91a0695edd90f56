"""Causal residual convolutions over frames, with an early exit for the features and a late one for phones."""

from collections.abc import Callable
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from ..layers import apply, dense_layer
from .settings import LiveSettings

FIRST_WIDTH = 4
WIDTH = 3
_DROPOUT_PATTERNS = 64


class Exit(NamedTuple):
    depth: int  # The blocks before it.
    head: keras.layers.Dense
    answers: keras.layers.Dense


class Network:
    """Each convolution is a dense layer on the frames that it taps, which is the fastest form on a CPU.

    Methods take the number of exits to reach: with 1, the phones' blocks are not run.
    """

    def __init__(self, settings: LiveSettings, input_count: int, output_counts: tuple[int, int]) -> None:
        channels = self.channels = settings.channels
        self.input_count, self.dilations = input_count, settings.dilations + settings.phone_dilations
        self.first = dense_layer("first", FIRST_WIDTH * input_count, channels, 1.0)
        self.blocks = [
            dense_layer(
                f"block{index}", WIDTH * channels, channels, 0.3 if index < len(settings.dilations) else 0.1
            )
            for index in range(len(self.dilations))
        ]
        depths = len(settings.dilations), len(self.dilations)
        self.exits = [
            Exit(
                depth,
                dense_layer(f"head{index}", channels, settings.head_channels, 0.5),
                dense_layer(f"answers{index}", settings.head_channels, count, 0.05),
            )
            for index, (depth, count) in enumerate(zip(depths, output_counts, strict=True))
        ]

    @property
    def dense_layers(self) -> list[keras.layers.Dense]:
        """In the order in which they run."""
        (depth, *early), (_, *late) = self.exits
        return [self.first, *self.blocks[:depth], *early, *self.blocks[depth:], *late]

    def reaches(self, exits: int) -> list[int]:
        """How many past frames each block needs."""
        return [(WIDTH - 1) * dilation for dilation in self.dilations[: self.exits[exits - 1].depth]]

    def stream(
        self,
        exits: int,
        inputs: tf.Tensor,
        past_inputs: tf.Tensor,
        past_hidden: tf.Tensor,
        seen: dict | None = None,
    ) -> tuple[tf.Tensor, ...]:
        """[frames, inputs] and the memories to [frames, outputs] and the next memories.

        `seen` is filled with every layer's output, by its name, and with the sum after each block.
        """
        seen = {} if seen is None else seen
        pasts = [past_inputs, *tf.split(past_hidden, self.reaches(exits))]
        memories = []

        def convolve(layer: int, rows: tf.Tensor, width: int, dilation: int) -> tf.Tensor:
            joined = tf.concat([pasts[layer], rows], 0)
            reach = (width - 1) * dilation
            memories.append(joined[-reach:])
            taps = [joined[start : start - reach or None] for start in range(0, reach + 1, dilation)]
            dense = [self.first, *self.blocks][layer]
            seen[dense.name] = tf.nn.relu(dense(tf.concat(taps, 1)))
            return seen[dense.name]

        sums = self._sums(inputs, convolve, exits)
        seen |= {f"after_{block.name}": rows for block, rows in zip(self.blocks, sums[1:], strict=False)}
        logits = []
        for depth, head, answers in self.exits[:exits]:
            seen[head.name] = tf.nn.relu(head(sums[depth]))
            logits.append(answers(seen[head.name]))
        return tf.concat(logits, 1), memories[0], tf.concat(memories[1:], 0)

    def logits(self, inputs: np.ndarray, seen: dict | None = None) -> np.ndarray:
        """[frames, outputs] of both exits, for a whole recording."""
        past_inputs = tf.zeros((FIRST_WIDTH - 1, self.input_count))
        past_hidden = tf.zeros((sum(self.reaches(2)), self.channels))
        return self.stream(2, tf.constant(inputs), past_inputs, past_hidden, seen)[0].numpy()

    def packed(self, inputs: tf.Tensor, age: tf.Tensor, dropout: float, seed: tf.Tensor) -> list[tf.Tensor]:
        """Each head's activations for pieces packed end to end, each starting as a new stream does.

        Dropout takes a channel from a whole piece, as single frames are too easily filled in.
        """
        shape, dtype = (len(self.blocks) + 1, _DROPOUT_PATTERNS, self.channels), inputs.dtype
        kept = tf.cast(
            tf.cast(tf.random.stateless_uniform(shape, seed) >= dropout, tf.float32) / (1 - dropout), dtype
        )
        piece = tf.cumsum(tf.cast(age == 0, tf.int32)) % _DROPOUT_PATTERNS

        def convolve(layer: int, rows: tf.Tensor, width: int, dilation: int) -> tf.Tensor:
            taps = [
                tf.pad(rows[:-back], [[back, 0], [0, 0]]) * tf.cast(age >= back, dtype)[:, None]
                for back in range((width - 1) * dilation, 0, -dilation)
            ]
            result = tf.nn.relu(apply([self.first, *self.blocks][layer], tf.concat([*taps, rows], 1)))
            return result * tf.gather(kept[layer], piece) if layer and dropout else result

        sums = self._sums(inputs, convolve, len(self.exits))
        return [tf.nn.relu(apply(each.head, sums[each.depth])) for each in self.exits]

    def _sums(self, inputs: tf.Tensor, convolve: Callable, exits: int) -> list[tf.Tensor]:
        sums = [convolve(0, inputs, FIRST_WIDTH, 1)]
        for layer, dilation in enumerate(self.dilations[: self.exits[exits - 1].depth], 1):
            sums.append(sums[-1] + convolve(layer, sums[-1], WIDTH, dilation))
        return sums
