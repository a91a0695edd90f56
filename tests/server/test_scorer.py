"""`end` with the IPA that was meant."""

import json
from contextlib import suppress
from dataclasses import asdict

import numpy as np
import psutil
import pytest
from live_server import END, cut, read_replies, server_thread, speech

import phonoscope

SHE_FOUND = "ʃ i f a ʊ n d"


def end(ipa):
    return json.dumps({"type": "end", "ipa": ipa})


def test_phones_are_those_of_python_whatever_the_rate_and_columns(server):
    samples = np.repeat(speech(0.7), 3)
    replies = server.exchange([*cut(samples.tobytes(), 3840), end(SHE_FOUND)], "sample_rate=48000&columns=f0")
    assert [message["type"] for message in replies.messages[-3:]] == ["frames", "phones", "done"]
    aligned = phonoscope.align(samples, sample_rate=48000, ipa=SHE_FOUND)
    expected = phonoscope.score_phones(phonoscope.detect(samples, sample_rate=48000), aligned)
    phones = replies.messages[-2]["phones"]
    assert [phone["label"] for phone in phones] == SHE_FOUND.split()
    for phone, score, interval in zip(phones, expected, aligned, strict=True):
        assert phone.keys() == {*asdict(score), "confidence"}
        found = phone["start"], phone["end"], phone["confidence"]
        assert found == pytest.approx((interval.start, interval.end, interval.confidence), abs=1e-3)
        assert phone["features"] == pytest.approx(score.features, abs=1e-3)


def test_a_wrong_phone_is_told_what_was_heard(server):
    (message,) = server.exchange([speech(0.7).tobytes(), end("m" + SHE_FOUND[1:])]).of("phones")
    assert message["phones"][0]["differences"]
    assert message["phones"][0]["note"]


@pytest.mark.parametrize(("seconds", "ipa"), [(0.5, "a 7&"), (0.5, ""), (0, "a"), (0.5, "a " * 20_000)])
def test_what_cannot_be_scored_is_an_error_after_the_rows(server, seconds, ipa):
    replies = server.exchange([speech(seconds).tobytes(), end(ipa)])
    assert (replies.code, len(replies.table)) == (1008, 48 if seconds else 0)
    assert replies.error


def test_past_the_limit_the_rows_still_come():
    with server_thread(max_scored_s=1) as server:
        replies = server.exchange([speech(2).tobytes(), end("a")])
    assert "at most 1 s of audio, and this stream has 2.0 s" in replies.error
    assert len(replies.table) == 198


def test_others_are_served_while_scoring_is_stuck_and_its_death_ends_one_stream(server):
    server.exchange([speech(0.7).tobytes(), end(SHE_FOUND)])
    (scorer,) = (psutil.Process(each) for each in server.service._scorer._pool._processes)
    scorer.suspend()
    try:
        with server.connect() as waiting:
            waiting.send(speech(0.7).tobytes())
            waiting.send(end(SHE_FOUND))
            assert len(server.exchange([speech(1).tobytes(), END]).table) == 98
            scorer.kill()
            assert read_replies(waiting).code == 1011
    finally:
        with suppress(psutil.NoSuchProcess):
            scorer.kill()
    assert server.exchange([speech(0.7).tobytes(), end(SHE_FOUND)]).of("phones")
