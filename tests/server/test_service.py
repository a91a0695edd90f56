"""Who gets in, and what plain HTTP gives."""

import json
import re
import shutil
import socket
import ssl
import subprocess

import pytest
from live_server import END, server_thread, wait_until
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from phonoscope.errors import SettingsError
from phonoscope.server.settings import ServerSettings

TOKEN = "a+b/c=secret"


def refusal(server, *arguments, **options):
    with pytest.raises(InvalidStatus) as refused:
        server.connect(*arguments, **options)
    response = refused.value.response
    return response.status_code, json.loads(response.body)["message"]


def test_the_page_and_all_that_it_names_are_served_from_here(server):
    status, headers, body = server.get("/?token=anything")
    assert (status, headers.get_content_type()) == (200, "text/html")
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    names = re.findall(r'(?:src|href)="([^"]+)"', body.decode())
    assert "app.js" in names
    assert {server.get(f"/{name}")[0] for name in [*names, "sample.flac", "feature-guide.json"]} == {200}


@pytest.mark.parametrize("path", ["/../settings.py", "/%2e%2e/settings.py", "/page/app.js", "/stream/"])
def test_nothing_else_is(server, path):
    assert server.get(path)[0] == 404


def test_plain_http_at_the_stream_says_what_it_is(server):
    status, _, body = server.get("/stream?sample_rate=16000")
    assert (status, b"WebSocket" in body) == (426, True)


def test_a_full_server_says_503_until_a_client_leaves():
    with server_thread(max_clients=2) as server:
        with server.connect(), server.connect():
            assert refusal(server) == (503, "the server is full, at 2 clients")
            assert json.loads(server.get("/health")[2]) == {"type": "health", "clients": 2, "max_clients": 2}
        wait_until(lambda: server.client_count() == 0)
        assert server.exchange([END]).code == 1000


def test_only_its_own_and_allowed_origins_may_connect():
    with server_thread(allowed_origins=("https://App.example/",)) as server:
        for origin in (None, f"http://{server.address}", "https://app.example"):
            assert server.exchange([END], origin=origin).code == 1000
        for origin in (
            "https://other.example",
            "http://app.example",
            "http://127.0.0.1:1",
            "null",
            "http://[",
        ):
            assert refusal(server, origin=origin)[0] == 403


def test_a_site_that_points_its_name_at_loopback_is_not_the_servers_own(server):
    host, port = server.address.split(":")
    with socket.create_connection((host, int(port))) as link, pytest.raises(InvalidStatus, match="403"):
        connect("ws://other.example/stream?sample_rate=16000", sock=link, origin="http://other.example")


def test_the_token_is_required_and_never_logged(caplog):
    with server_thread(token=TOKEN) as server:
        assert refusal(server) == (401, "add token= to the address")
        assert refusal(server, f"sample_rate=16000&token={TOKEN}%C3%A9") == (401, "the token is wrong")
        for token in (TOKEN, "a%2Bb%2Fc%3Dsecret"):
            assert server.exchange([END], f"sample_rate=16000&token={token}").code == 1000
        assert server.exchange([END], f"sample_rate=1&token={TOKEN}").code == 1008
        assert server.exchange([END], f"sample_rate=16000?token={TOKEN}&token={TOKEN}").code == 1008
    assert len(caplog.messages) == 4
    assert "secret" not in caplog.text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        *(
            ({"host": host}, "needs a token")
            for host in ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example")
        ),
        ({"token": ""}, "at least 8"),
        ({"allowed_origins": ("app.example",)}, "not an origin"),
        ({"allowed_origins": ("https://app.example/page",)}, "not an origin"),
        ({"key": "key.pem"}, "--certificate"),
    ],
)
def test_unsafe_or_useless_settings_are_refused(settings, cause):
    with pytest.raises(SettingsError, match=cause):
        ServerSettings(**settings)


def test_tls(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl, to make a certificate")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    arguments = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *arguments], check=True, capture_output=True)
    with server_thread(certificate=certificate, key=key) as server:
        trusting = ssl.create_default_context(cafile=certificate)
        replies = server.exchange([bytes(320_000), END], scheme="wss", ssl=trusting)
    assert (len(replies.table), replies.code) == (998, 1000)
    with pytest.raises(SettingsError, match="private key"), server_thread(certificate=certificate):
        pass
