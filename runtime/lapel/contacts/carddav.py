"""Reading address books from a CardDAV server (RFC 6352). Nothing is ever written to it."""

import base64
import http.client
import ssl
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import quote, unquote, urljoin, urlsplit
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from lapel.contacts.cards import check_count
from lapel.core.errors import LapelError

_NAMESPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:carddav"}
_XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
_BATCH = 100
_MAX_REPLY_BYTES = 128 * 2**20
_MAX_REDIRECTS = 5
_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))

Resources = dict[str, ElementTree.Element]
"""What the server says of each URL."""


class _NotDav(LapelError):
    """This address does not speak WebDAV, though another on the server may."""


class Server:
    def __init__(self, url: str, username: str, password: str, timeout: float = 30) -> None:
        self._url = url
        self._host = urlsplit(url).netloc
        self._timeout = timeout
        self._headers = {"Content-Type": "application/xml; charset=utf-8", "User-Agent": "Lapel"}
        if username:
            token = base64.b64encode(f"{username}:{password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {token}"

    def listing(self) -> dict[str, dict[str, str]]:
        """For each address book, the URL of every card with its ETag."""
        books = {}
        for book in self._address_books():
            found = self._properties(book, "<d:resourcetype/><d:getetag/>", depth=1)
            books[book] = {
                url: each.findtext(".//d:getetag", "", _NAMESPACES)
                for url, each in found.items()
                if not each.findall(".//d:collection", _NAMESPACES)
            }
            check_count(sum(map(len, books.values())), self._host)
        return books

    def cards(self, book: str, urls: list[str]) -> Iterator[tuple[str, str]]:
        """Each card's file name and text. The text is empty if the server withheld it."""
        for start in range(0, len(urls), _BATCH):
            batch = urls[start : start + _BATCH]
            hrefs = "".join(f"<d:href>{escape(urlsplit(url).path)}</d:href>" for url in batch)
            wanted = "<d:prop><d:getetag/><c:address-data/></d:prop>"
            body = f"<c:addressbook-multiget {_XMLNS}>{wanted}{hrefs}</c:addressbook-multiget>"
            texts = {
                unquote(url): each.findtext(".//c:address-data", "", _NAMESPACES)
                for url, each in self._request("REPORT", book, body, depth=1).items()
            }
            for url in map(unquote, batch):
                yield url.rpartition("/")[2], texts.get(url, "")

    def _address_books(self) -> list[str]:
        """The book at this URL, or those under it, or else all of the user's."""
        try:
            if books := self._discover(self._url):
                return books
        except _NotDav:
            if urlsplit(self._url).path.strip("/"):
                raise
        if books := self._discover(urljoin(self._url, "/.well-known/carddav")):
            return books
        raise LapelError(f"{self._url} has no address book; check the address and the user name.")

    def _discover(self, url: str) -> list[str]:
        wanted = "<d:resourcetype/><d:current-user-principal/><c:addressbook-home-set/>"
        here = self._properties(url, wanted, depth=0)
        if books := _books(here):
            return books
        homes = _links(here, "c:addressbook-home-set")
        for principal in [] if homes else _links(here, "d:current-user-principal")[:1]:
            homes = _links(self._properties(principal, wanted, depth=0), "c:addressbook-home-set")
        found = (self._properties(home, "<d:resourcetype/>", depth=1) for home in homes or [url])
        return [book for each in found for book in _books(each)]

    def _properties(self, url: str, wanted: str, depth: int) -> Resources:
        body = f"<d:propfind {_XMLNS}><d:prop>{wanted}</d:prop></d:propfind>"
        return self._request("PROPFIND", url, body, depth)

    def _request(self, method: str, url: str, body: str, depth: int) -> Resources:
        for _ in range(_MAX_REDIRECTS):
            status, location, reply = self._send(method, url, body, depth)
            if status not in (301, 302, 303, 307, 308):
                break
            url = urljoin(url, location)
        if status in (401, 403):
            raise LapelError(f"{self._host} refused the sign-in; check the user name and password.")
        if status >= 500 and status != 501:
            raise LapelError(f"{self._host} reports a fault (HTTP {status}); try again later.")
        if status != 207:
            raise _NotDav(f"{self._url} is not a CardDAV address (HTTP {status}); check it.")
        try:
            root = ElementTree.fromstring(reply.translate(None, _NOT_XML))
        except ElementTree.ParseError as error:
            raise LapelError(f"{self._host} sent a garbled reply; try again later.") from error
        responses = root.findall("d:response", _NAMESPACES)
        if any(" 507" in each.findtext("d:status", "", _NAMESPACES) for each in responses):
            raise LapelError(f"{self._host} listed only some contacts; raise its result limit.")
        return {urljoin(url, r.findtext("d:href", "", _NAMESPACES).strip()): r for r in responses}

    def _send(self, method: str, url: str, body: str, depth: int) -> tuple[int, str, bytes]:
        target, origin = urlsplit(url), urlsplit(self._url)
        # Large providers hand over to another host, but never to an unencrypted one.
        if target.scheme != "https" and target[:2] != origin[:2]:
            raise LapelError(
                f"{self._host} points to the unencrypted {target.netloc}; "
                "use that address yourself if you trust it."
            )
        secure = target.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        path = quote(target.path or "/", safe="/%:@!$&'()*+,;=") + f"?{target.query}".rstrip("?")
        try:
            with closing(connect(target.netloc, timeout=self._timeout)) as connection:
                headers = {**self._headers, "Depth": str(depth)}
                connection.request(method, path, body.encode(), headers)
                response = connection.getresponse()
                reply = response.read(_MAX_REPLY_BYTES + 1)
        except ssl.SSLCertVerificationError as error:
            raise LapelError(
                f"The certificate of {target.netloc} is not trusted ({error.verify_message}); "
                "for a private authority, set SSL_CERT_FILE."
            ) from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or str(error)[:80]
            raise LapelError(
                f"{target.netloc} cannot be reached ({cause}); check the address and the network."
            ) from error
        if len(reply) > _MAX_REPLY_BYTES:
            raise LapelError(f"{self._host} sent over 128 MB at once; remove the largest photos.")
        return response.status, response.getheader("Location", ""), reply


def _books(resources: Resources) -> list[str]:
    kind = ".//d:resourcetype/c:addressbook"
    return sorted(url for url, each in resources.items() if each.findall(kind, _NAMESPACES))


def _links(resources: Resources, name: str) -> list[str]:
    return [
        urljoin(url, (link.text or "").strip())
        for url, each in resources.items()
        for link in each.findall(f".//{name}/d:href", _NAMESPACES)
    ]
