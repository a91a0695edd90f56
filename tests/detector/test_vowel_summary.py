from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper

from phonoscope.bundle import open_session
from phonoscope.inference.vowel_summary import (
    INPUT_NAME,
    LATEST,
    OUTPUT_NAME,
    SUMMARY_SIZE,
    FormantRetroflex,
    new_state,
    summarise_vowels,
)


def summarise(voice, in_vowel, state):
    summaries, rows = np.empty((len(voice), SUMMARY_SIZE), np.float32), np.empty(len(voice), np.intp)
    valid = summarise_vowels(voice, in_vowel, state, summaries, rows)
    return summaries[:valid], rows[:valid]


def random_frames(seed, count=120):
    rng = np.random.default_rng(seed)
    voice = rng.uniform(200, 3500, (count, 4)).astype(np.float32)
    voice[rng.random(voice.shape) < 0.1] = np.nan
    return voice, np.repeat(rng.random(count // 6) < 0.6, 6)


@pytest.mark.parametrize("seed", range(3))
def test_each_summary_is_that_of_its_vowel_so_far(seed):
    voice, in_vowel = random_frames(seed)
    expected, start = {}, 0
    for frame in range(len(voice)):
        start = start if in_vowel[frame] else frame + 1
        khz = pd.DataFrame(voice[start : frame + 1, 1:] / 1000, dtype=float).dropna()
        if count := len(khz):
            trend = np.polyfit(np.linspace(0, 1, count), khz, 1)[0] if count > 1 else np.zeros(3)
            quick, slow = (khz.ewm(alpha=rate, adjust=False).mean().iloc[-1] for rate in (0.5, 0.25))
            parts = khz.iloc[0], khz.iloc[-1], quick, slow, khz.mean(), trend, khz.min(), khz.max()
            expected[frame] = np.concatenate([*parts, [1 / count]])
    summaries, rows = summarise(voice, in_vowel, new_state())
    assert rows.tolist() == list(expected)
    np.testing.assert_allclose(summaries, list(expected.values()), atol=1e-5)


@given(st.integers(0, 1000), st.lists(st.integers(0, 120), max_size=30))
def test_any_split_into_calls_gives_the_same_bits(seed, cuts):
    voice, in_vowel = random_frames(seed)
    whole, whole_rows = summarise(voice, in_vowel, new_state())
    state, parts, rows = new_state(), [], []
    for start, end in pairwise([0, *sorted(cuts), len(voice)]):
        part, part_rows = summarise(voice[start:end], in_vowel[start:end], state)
        parts.append(part)
        rows += (start + part_rows).tolist()
    assert np.concatenate(parts).tobytes() == whole.tobytes()
    assert rows == whole_rows.tolist()


def test_a_vowel_held_for_an_hour_does_not_drift():
    voice = np.tile(np.float32([100, 500, 1500, 2500]), (360_000, 1))
    summaries, _ = summarise(voice, np.ones(len(voice), bool), new_state())
    np.testing.assert_allclose(summaries[-1, :-1], summaries[0, :-1], atol=1e-6)


def latest_f3_session():
    weights = numpy_helper.from_array(np.eye(SUMMARY_SIZE, dtype=np.float32)[:, [LATEST + 2]], "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMul", [INPUT_NAME, "weights"], [OUTPUT_NAME])],
        "latest_f3",
        [helper.make_tensor_value_info(INPUT_NAME, TensorProto.FLOAT, [None, SUMMARY_SIZE])],
        [helper.make_tensor_value_info(OUTPUT_NAME, TensorProto.FLOAT, [None, 1])],
        [weights],
    )
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)])
    return open_session(model.SerializeToString())


def test_the_column_is_empty_outside_vowels_and_before_any_formant():
    voice = np.full((7, 4), 500, np.float32)
    voice[:, 3] = [2000, np.nan, 2500, np.nan, 2250, 3000, np.nan]
    in_vowel = np.array([0, 1, 1, 1, 1, 0, 1], bool)
    table, predictor = np.zeros((7, 2)), FormantRetroflex(latest_f3_session())
    for part in slice(0, 3), slice(3, 3), slice(3, 7):
        predictor.predict(voice[part], in_vowel[part], table[part, 1])
    np.testing.assert_allclose(table[:, 1], [np.nan, np.nan, 2.5, 2.5, 2.25, np.nan, np.nan])
    assert not table[:, 0].any()


def test_the_model_is_not_run_outside_vowels():
    out = np.zeros(3)
    FormantRetroflex(None).predict(np.ones((3, 4), np.float32), np.zeros(3, bool), out)
    assert np.isnan(out).all()
