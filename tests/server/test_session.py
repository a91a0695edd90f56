import json
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from live_server import speech

from phonoscope.errors import PhonoscopeError
from phonoscope.server.pcm import PcmReader
from phonoscope.server.protocol import StreamRequest, parse_end, parse_request
from phonoscope.server.session import Session
from phonoscope.server.settings import ServerSettings


def test_an_hour_keeps_its_times_and_holds_no_memory():
    session = Session(StreamRequest(16000, columns="intensity"), ServerSettings())
    minute = speech(60).tobytes()
    for number in range(60):
        if number == 55:
            tracemalloc.start()
        for replies in session.receive(minute):
            list(replies)
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    list(session.finish())
    assert held_bytes < 500_000
    assert json.loads(session.done("end")) == {
        "type": "done",
        "reason": "end",
        "frames": 359_998,
        "duration_s": 3600,
    }


@given(st.lists(st.integers(0, 600), max_size=8), st.integers(1, 3))
def test_samples_are_the_same_wherever_the_bytes_are_cut(cuts, channels):
    samples = np.random.default_rng(0).integers(-32768, 32768, (100, channels)).astype("<i2")
    reader = PcmReader(StreamRequest(16000, channels=channels, channel=channels))
    edges = [0, *sorted(cuts), 600]
    chunks = [samples.tobytes()[start:end] for start, end in pairwise(edges)]
    pieces = [piece for chunk in chunks for piece in reader.read(chunk)] + list(reader.finish())
    assert np.array_equal(np.concatenate(pieces), samples[:, -1] / 32768)


@pytest.mark.parametrize("amplitude", [1, 300, 12000, 16384, 20000, 32767])
@pytest.mark.parametrize("shape", [np.sign, np.abs, np.positive])
def test_true_integers_are_never_taken_for_floats(amplitude, shape):
    samples = (amplitude * shape(np.sin(np.arange(800) / 7 + 0.1))).astype("<i2")
    (piece,) = PcmReader(StreamRequest(16000)).read(samples.tobytes())
    assert np.array_equal(piece, samples / 32768)


NAMES = st.sampled_from(["sample_rate", "encoding", "channels", "channel", "columns", "token"]) | st.text()
VALUES = st.sampled_from(["16000", "f32le", "2", "-1", "1e3", "null", "nan", "vowel,", "%ff"]) | st.text()


@given(st.dictionaries(NAMES, VALUES, max_size=2))
def test_any_address_gives_a_session_or_a_clear_error(query):
    target = "/stream?sample_rate=8000&" + "&".join(f"{name}={value}" for name, value in query.items())
    try:
        ready = Session(parse_request(target), ServerSettings()).ready()
    except PhonoscopeError as error:
        assert str(error)
    else:
        assert json.loads(ready)["columns"][0] == "time"


JSON = st.recursive(st.none() | st.integers() | st.sampled_from(["end", "a"]), st.lists, max_leaves=3)


@given(st.text() | st.dictionaries(st.sampled_from(["type", "ipa", "x"]), JSON).map(json.dumps))
def test_any_text_is_an_end_or_a_clear_error(text):
    try:
        end = parse_end(text)
    except PhonoscopeError as error:
        assert '{"type": "end"}' in str(error)
    else:
        assert {"ipa": None, **json.loads(text)} == {"type": "end", "ipa": end.ipa}
