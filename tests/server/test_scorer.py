"""`end` with the text or IPA that was meant."""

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


def test_text_gets_the_scores_of_python(server):
    target = {"text": "mamá fue", "language": "es"}
    replies = server.exchange([speech(0.7).tobytes(), json.dumps({"type": "end", **target})])
    (message,) = replies.of("phones")
    expected = phonoscope.assess(speech(0.7), 16000, **target)
    assert message["score"] == pytest.approx(expected.score, abs=1e-3)
    assert [(word["label"], word["phones"]) for word in message["words"]] == [
        ("mamá", [0, 1, 2, 3]),
        ("fue", [4, 5, 6]),
    ]
    assert [(each["heard"], each["note"]) for each in message["phones"]] == [
        (each.heard, each.note) for each in expected.phones
    ]
    assert len(message["doubtful"]) == len(expected.doubtful)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ({"text": "a"}, "needs its `language`"),
        ({"text": "a", "ipa": "a", "language": "es"}, "not both"),
        ({"text": "a", "language": "not a code"}, "not a language code"),
        ({"text": "...", "language": "es"}, "nothing to align"),
    ],
)
def test_a_wrong_target_is_named(server, target, cause):
    replies = server.exchange([speech(0.5).tobytes(), json.dumps({"type": "end", **target})])
    assert replies.code == 1008 and cause in replies.error


def test_the_languages_come_only_when_asked_for(server):
    asked, plain = (
        server.exchange([END], f"sample_rate=16000&languages={flag}").messages[0] for flag in (1, 0)
    )
    assert asked["languages"]["kn"] == "Kannada"
    assert "languages" not in plain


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
