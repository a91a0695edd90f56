"""What `phonoscope serve` can be told, with safe defaults."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

from phonoscope.errors import SettingsError

MIN_TOKEN_LENGTH = 8


@dataclass(frozen=True)
class ServerSettings:
    host: str = "127.0.0.1"
    port: int = 8765
    model: str = "live"
    token: str | None = field(default=None, repr=False)
    allowed_origins: tuple[str, ...] = ()
    certificate: Path | None = None
    key: Path | None = None
    workers: int = 1
    max_clients: int = 256
    idle_s: float = 60
    max_scored_s: float = 60

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise SettingsError(
                f"other machines can reach {self.host!r}, so it needs a token: "
                "set PHONOSCOPE_TOKEN or give --token"
            )
        if self.token is not None and len(self.token.strip()) < MIN_TOKEN_LENGTH:
            raise SettingsError(f"the token must have at least {MIN_TOKEN_LENGTH} characters")
        if self.key and not self.certificate:
            raise SettingsError("--key needs --certificate")
        for origin in self.allowed_origins:
            _, separator, address = origin.rstrip("/").partition("://")
            if origin != "null" and not (separator and address and "/" not in address):
                raise SettingsError(f"{origin!r} is not an origin, such as https://example.org:8443")


def is_loopback(host: str) -> bool:
    """Names other than `localhost` don't count, whatever they resolve to today."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
