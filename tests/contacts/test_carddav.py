"""Against a real Radicale on loopback."""

import base64
import http.client
import http.server
import socket
import subprocess
import sys
import threading
import uuid
from contextlib import closing

import pytest

from lapel.config.device import PASSWORD_VARIABLE, SyncSettings
from lapel.contacts import carddav
from lapel.contacts.sync import sync
from lapel.core.errors import LapelError
from tests.contacts.helpers import names, vcard
from tests.support import lapel

PASSWORD = "pässword 1"
NEW_BOOK = """<mkcol xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:carddav"><set><prop>
    <resourcetype><collection/><c:addressbook/></resourcetype></prop></set></mkcol>"""
USERS = [f"user{n}" for n in range(20)]


@pytest.fixture(scope="module")
def radicale(tmp_path_factory):
    folder = tmp_path_factory.mktemp("radicale")
    (folder / "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in USERS), "utf-8")
    with socket.socket() as probe:  # Radicale refuses port 0
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    options = {
        "config": "",
        "server-hosts": host,
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-htpasswd-encryption": "plain",
        "auth-delay": 0,
        "storage-filesystem-folder": folder / "books",
        "logging-level": "info",
    }
    command = [sys.executable, "-m", "radicale", *(f"--{k}={v}" for k, v in options.items())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("server ready" in line for line in server.stderr)
            drain = threading.Thread(target=server.stderr.read)
            drain.start()
            yield host, iter(USERS)
        finally:
            server.kill()
        drain.join()


class Account:
    def __init__(self, host, user):
        self.host, self.user = host, user
        self.send("MKCOL", "friends/", NEW_BOOK)

    def send(self, method, path, body=""):
        token = base64.b64encode(f"{self.user}:{PASSWORD}".encode()).decode()
        with closing(http.client.HTTPConnection(self.host, timeout=30)) as connection:
            headers = {"Authorization": f"Basic {token}"}
            connection.request(method, f"/{self.user}/{path}", body.encode(), headers)
            assert connection.getresponse().status < 300

    def put(self, path, name, number="202-555-0101"):
        self.send("PUT", path, vcard(name, number, f"UID:{uuid.uuid5(uuid.NAMESPACE_URL, path)}"))

    def settings(self, path=""):
        return SyncSettings(f"http://{self.host}/{path}", username=self.user)


@pytest.fixture
def account(radicale, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    host, users = radicale
    return Account(host, next(users))


def test_edits_and_deletions_on_the_server_arrive(store, account, monkeypatch):
    monkeypatch.setattr(carddav, "_BATCH", 2)
    for n, name in enumerate(("Zoë & <Co>", "Bo", "Cy")):
        account.put(f"friends/card%20{n}%40x.vcf", name, f"202-555-010{n}")
    settings = account.settings(f"{account.user}/friends")
    first = sync(store, settings, "US")
    assert names(store.contacts()) == ["Bo", "Cy", "Zoë & <Co>"]

    account.put("friends/card%201%40x.vcf", "Bo", "202-555-0199")
    account.send("DELETE", "friends/card%202%40x.vcf")
    assert str(sync(store, settings, "US", first).changes) == "1 updated, 1 removed, 1 unchanged"
    assert names(store.by_number("+12025550199")) == ["Bo"]


def test_the_bare_server_address_finds_every_book(store, account):
    account.send("MKCOL", "work/", NEW_BOOK)
    account.put("friends/al.vcf", "Al")
    account.put("work/bo.vcf", "Bo")
    sync(store, account.settings(), "US")
    assert names(store.contacts()) == ["Al", "Bo"]


def test_a_failed_or_emptied_server_leaves_the_store_alone(store, account, monkeypatch):
    account.put("friends/al.vcf", "Al")
    sync(store, account.settings(), "US")
    account.send("DELETE", "friends/al.vcf")
    with pytest.raises(LapelError, match="were kept"):
        sync(store, account.settings(), "US")
    with pytest.raises(LapelError, match="not a CardDAV address"):
        sync(store, account.settings(f"{account.user}/nothing"), "US")
    monkeypatch.setenv(PASSWORD_VARIABLE, "wrong")
    with pytest.raises(LapelError, match="refused the sign-in"):
        sync(store, account.settings(), "US")
    monkeypatch.delenv(PASSWORD_VARIABLE)
    with pytest.raises(LapelError, match="no password"):
        sync(store, account.settings(), "US")
    assert names(store.contacts()) == ["Al"]


def test_a_server_that_is_down_or_silent_is_reported():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        server = carddav.Server(f"http://127.0.0.1:{ours.getsockname()[1]}/", "", "", timeout=0.05)
        with pytest.raises(LapelError, match="cannot be reached"):
            server.listing()
        ours.listen()
        with pytest.raises(LapelError, match="timed out"):
            server.listing()


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (207, b"<multistatus xmlns='DAV:'><response>", "garbled"),
        (200, b"<html>Sign in to the Wi-Fi</html>", "not a CardDAV address"),
        (503, b"", "try again later"),
        (307, b"", "unencrypted"),
    ],
)
def test_a_server_that_misbehaves_is_reported(status, body, cause):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_PROPFIND(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response_only(status)
            self.send_header("Location", f"http://127.0.0.1:{elsewhere.getsockname()[1]}/")
            self.end_headers()
            self.wfile.write(body)

    with socket.socket() as elsewhere, http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        elsewhere.bind(("127.0.0.1", 0))
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(LapelError, match=cause):
            carddav.Server(f"http://127.0.0.1:{server.server_port}/book/", "al", "pw").listing()


def test_the_command_syncs_from_the_configuration_and_stores_no_password(account, home, tmp_path):
    account.put("friends/al.vcf", "Al")
    (tmp_path / "password").write_text(f"{PASSWORD}\n", "utf-8")
    (tmp_path / "lapel.toml").write_text(
        f'[devices.glasses.contacts]\nsource = "http://{account.user}@{account.host}"\n'
        f'password_file = "{tmp_path}/password"\n'
    )
    result = lapel("contacts", "sync", "--device", "glasses", "--config", tmp_path / "lapel.toml")
    assert result.stdout == "Contacts of glasses: 1 added.\n"
    assert PASSWORD.encode() not in (home / "contacts" / "glasses.sqlite3").read_bytes()
