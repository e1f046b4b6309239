import json
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from lapel import LapelError
from lapel.cli import models
from lapel.speech.recognition.vosk.download import MODEL


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """An empty cache, and a server on loopback that has a stand-in for Vosk's model."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr(f"{MODEL}/am/final.mdl", "weights")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(*flags):
    result = CliRunner().invoke(
        models.command, ["--json", *flags], standalone_mode=False, catch_exceptions=False
    )
    return result, {row["name"]: row for row in json.loads(result.stdout)}


def test_listing_fetches_nothing(mirror, tmp_path):
    result, rows = run("--list")
    assert result.return_value == 0 and not (tmp_path / "cache").exists()
    assert rows["moonshine"]["bytes"] > 1e7 and not rows["en_US-ljspeech-medium"]["ready"]


def test_what_the_configuration_needs_is_fetched_once(mirror, home):
    (home / "config.toml").write_text('[devices.a]\nstt = "vosk"\n[devices.b]\nstt = "vosk"\n')
    for file in ("model.zip", "gone.zip"):
        result, rows = run("--vosk-url", f"{mirror}/{file}")
        assert result.return_value == 0
        assert list(rows) == ["vosk"] and rows["vosk"]["bytes"] == len("weights")


def test_a_failed_download_says_so_and_leaves_nothing(mirror):
    result, rows = run("vosk", "moonshine", "--vosk-url", f"{mirror}/gone.zip")
    assert result.return_value == 1 and "could not be downloaded" in result.stderr
    assert (rows["vosk"]["ready"], rows["moonshine"]["ready"]) == (False, True)


def test_with_no_configuration_the_default_voice_is_fetched(voice):
    _, rows = run()
    assert rows["en_US-ljspeech-medium"]["folder"] == str(voice.files.folder)


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(LapelError, match="moonshine, vosk or a Piper voice"):
        run("whisper")
