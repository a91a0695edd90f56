from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from phonoscope.server.settings import ServerSettings

app = typer.Typer(add_completion=False)


@app.command()
def serve(
    host: Annotated[str, Option(help="Any address but a loopback one needs a token.")] = ServerSettings.host,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = ServerSettings.port,
    model: Annotated[str, Option(help="live, paper, or a bundle's folder.")] = ServerSettings.model,
    token: Annotated[
        str | None, Option(envvar="PHONOSCOPE_TOKEN", help="A secret that clients must give.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(help="Another site whose pages may connect. Can be repeated.")
    ] = None,
    certificate: Annotated[Path | None, Option(help="A PEM certificate, to serve TLS.")] = None,
    key: Annotated[Path | None, Option(help="Its private key, if that is a separate file.")] = None,
    workers: Annotated[
        int, Option(min=1, max=60, help="Processes, each on a core.")
    ] = ServerSettings.workers,
    max_clients: Annotated[int, Option(min=1, help="Streams at once.")] = ServerSettings.max_clients,
    idle_seconds: Annotated[
        float, Option(min=0.1, help="How long a client may send no audio, or leave its results unread.")
    ] = ServerSettings.idle_s,
    max_scored_seconds: Annotated[
        float, Option(min=0, help="The longest stream whose phones can be scored. Its audio stays in memory.")
    ] = ServerSettings.max_scored_s,
) -> None:
    """Serve the live page, and a WebSocket that turns audio into features."""
    from phonoscope.server.processes import run_server

    settings = ServerSettings(
        host=host,
        port=port,
        model=model,
        token=token,
        allowed_origins=tuple(allow_origin or ()),
        certificate=certificate,
        key=key,
        workers=workers,
        max_clients=max_clients,
        idle_s=idle_seconds,
        max_scored_s=max_scored_seconds,
    )
    run_server(settings, lambda address: typer.echo(f"Phonoscope is at {address} (Ctrl-C stops it)"))
