import os
import signal
import socket
import subprocess

import psutil
import pytest
from live_server import END, PHONOSCOPE, assert_same_rows, read_replies, server_process, speech, wait_until
from websockets.exceptions import InvalidStatus

import phonoscope

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def assert_flushed_at(number, server, process):
    samples = speech(1)
    with server.connect() as first, server.connect() as second:
        for client in (first, second):
            client.send(samples.tobytes())
            client.ping().wait()
        process.send_signal(number)
        for client in (first, second):
            replies = read_replies(client)
            assert_same_rows(replies.table, phonoscope.detect(samples, sample_rate=16000))
            assert (replies.messages[-1]["reason"], replies.code) == ("shutdown", 1001)
    assert process.wait(30) == 0


@posix
def test_sigterm_flushes_every_stream_and_a_fault_is_one_line_of_log():
    with server_process() as (server, process):
        server.exchange(['{"type": "\\u001b[2J\\nx"}'])
        assert_flushed_at(signal.SIGTERM, server, process)
        (line,) = process.stderr.read().splitlines()
    assert "the only text message" in line
    assert "\x1b" not in line


@posix
def test_workers_share_one_limit_are_replaced_and_flush_at_ctrl_c():
    def workers():
        return [
            each for each in psutil.Process(process.pid).children() if "spawn_main" in str(each.cmdline())
        ]

    with server_process("--workers", "2", "--max-clients", "2") as (server, process):
        first, second = workers()
        # With one worker held, only the other can accept: so each gets a client.
        second.suspend()
        with server.connect():
            second.resume()
            first.suspend()
            with server.connect() as survivor:
                with pytest.raises(InvalidStatus, match="503"):
                    server.connect()
                first.kill()
                assert "starting another" in process.stderr.readline() + process.stderr.readline()
                survivor.send(END)
                assert read_replies(survivor).code == 1000
        wait_until(lambda: server.client_count() == 0 and len(workers()) == 2)
        assert_flushed_at(signal.SIGINT, server, process)


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*PHONOSCOPE, "serve", "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "--port" in result.stderr
    assert len(result.stderr.splitlines()) == 1
