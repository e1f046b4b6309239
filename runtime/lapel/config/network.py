"""The `[gateway]`, `[join]` and `[agent]` tables."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class GatewaySettings:
    listen: str = "127.0.0.1:8080"
    certificate: Path | None = None
    """A PEM file, which turns TLS on."""
    key: Path | None = None
    """The certificate's private key, unless that file holds it too."""
    allow_plain_http: bool = False
    hosts: tuple[str, ...] = ()
    """Names by which it is reached without TLS, besides addresses and this machine's own name."""
    origins: tuple[str, ...] = ()
    """Web sites whose pages may call it, besides its own and those on loopback."""
    max_body_bytes: int = 4 * 2**20
    max_connections: int = 1024
    requests_per_minute: int = 300
    """For each device."""
    heartbeat_seconds: float = 10.0
    ack_seconds: float = 5.0

    def __post_init__(self) -> None:
        host, _ = self.address
        if self.key and not self.certificate:
            raise ValueError("key needs a certificate; add certificate, or remove key")
        if not (self.certificate or self.allow_plain_http or is_loopback(host)):
            raise ValueError(
                "listen reaches beyond this machine without TLS; set certificate and key, "
                "or allow_plain_http = true on a network that you trust"
            )
        for key in ("max_body_bytes", "max_connections", "requests_per_minute"):
            if getattr(self, key) < 1:
                raise ValueError(f"{key} must be 1 or more")
        for key in ("heartbeat_seconds", "ack_seconds"):
            if not 0 < getattr(self, key) <= 600:
                raise ValueError(f"{key} must be above 0 and at most 600")

    @property
    def address(self) -> tuple[str, int]:
        host, _, port = self.listen.rpartition(":")
        if "/" in host or not (port.isascii() and port.isdigit() and int(port) < 2**16):
            raise ValueError('listen must be an address and a port, such as "127.0.0.1:8080"')
        return host.strip("[]") or "127.0.0.1", int(port)


@dataclass(frozen=True)
class JoinSettings:
    url: str
    token: str = field(repr=False)
    device: str | None = None
    """The device of this board that presents what arrives. Optional if there is only one."""
    certificate: Path | None = None
    """A PEM file to trust, for a gateway with a self-signed certificate."""
    allow_plain_http: bool = False

    def __post_init__(self) -> None:
        url = urlsplit(self.url)
        if url.scheme not in ("http", "https") or not url.hostname or url.username or url.query:
            raise ValueError('url must be the gateway\'s, such as "https://lapel.local:8080"')
        if url.scheme == "http" and not (self.allow_plain_http or is_loopback(url.hostname)):
            raise ValueError(
                "url reaches beyond this machine without TLS; use https, "
                "or set allow_plain_http = true on a network that you trust"
            )
        if not (self.token.isascii() and self.token.isprintable() and self.token.strip()):
            raise ValueError("token must be what 'lapel device pair' printed on the other board")


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class AgentSettings:
    url: str
    """An OpenAI-compatible base address, or the whole address of its chat completions."""
    model: str = "default"
    key_env: str | None = None
    key_file: Path | None = None
    timeout: float = 20.0
    """Seconds for the whole answer."""
    instructions: str = ""
    """Added to the system prompt."""

    def __post_init__(self) -> None:
        if not is_web_address(self.url):
            raise ValueError('url must be a web address, such as "http://127.0.0.1:11434/v1"')
        address = urlsplit(self.url)
        if address.username or address.password:
            raise ValueError("url must hold no password; use key_env or key_file")
        if self.key_env and self.key_file:
            raise ValueError("key_env and key_file are both set; keep one")
        if not 0 < self.timeout <= 300:
            raise ValueError("timeout must be above 0 and at most 300 seconds")

    @property
    def endpoint(self) -> str:
        address = urlsplit(self.url)
        base = address.path.rstrip("/").removesuffix("/chat/completions")
        return address._replace(path=f"{base}/chat/completions").geturl()
