"""Choosing an engine, and where its model comes from."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lapel.core.errors import LapelError
from lapel.core.hearing import Expectation
from lapel.speech.recognition import open_recogniser
from lapel.speech.recognition.moonshine.network import packaged_model
from lapel.speech.recognition.vosk.download import MODEL, download_vosk_model, vosk_model_folder
from tests.recognition.helpers import book_of, english


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(f"{MODEL}/am/final.mdl", "weights")
        server.body, server.requests = packed.getvalue(), 0
        server.url = f"http://127.0.0.1:{server.server_port}/model.zip"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("stt", "cause"),
    [
        ("whisper", "no recogniser called 'whisper'"),
        ("moonshine:{folder}", "no Moonshine model in"),
        ("vosk:{folder}", "does not hold a Vosk model"),
        ("vosk:{folder}/absent", "no Vosk model in"),
        ("vosk", "lapel models"),
    ],
)
def test_an_engine_that_cannot_load_is_an_error_with_no_fallback(tmp_path, stt, cause):
    with pytest.raises(LapelError, match=cause):
        open_recogniser(stt.format(folder=tmp_path))


def test_moonshine_loads_from_a_folder_unless_it_is_damaged(tmp_path):
    for file in packaged_model().iterdir():
        (tmp_path / file.name).symlink_to(file)
    with book_of("Tom Baker") as book:
        recogniser = open_recogniser(f"moonshine:{tmp_path}")
        assert recogniser.recognise(english("Call Tom Baker"), Expectation(), book)[0].sure
    (tmp_path / "encoder_model.ort").unlink()
    (tmp_path / "encoder_model.ort").write_text("half a download")
    with pytest.raises(LapelError, match="damaged"):
        open_recogniser(f"moonshine:{tmp_path}")


def test_the_vosk_model_is_downloaded_once(site):
    assert download_vosk_model(site.url) == download_vosk_model(site.url) == vosk_model_folder()
    assert (vosk_model_folder() / "am" / "final.mdl").read_text() == "weights"
    assert site.requests == 1


def test_a_truncated_download_leaves_nothing_behind(site):
    site.body = site.body[:-30]
    with pytest.raises(LapelError, match="could not be downloaded"):
        download_vosk_model(site.url)
    assert list(vosk_model_folder().parent.iterdir()) == []
