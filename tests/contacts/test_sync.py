import signal
import subprocess
import sys

import pytest

from lapel.config.device import SyncSettings
from lapel.contacts.store import Changes
from lapel.contacts.sync import sync
from lapel.core.errors import LapelError
from lapel.core.tables import build
from tests.contacts.helpers import book, names, plausible, vcard

AL, BO, CY = (vcard(name, f"202-555-010{n}") for n, name in enumerate(("Al", "Bo", "Cy")))


@pytest.fixture
def source(tmp_path):
    return tmp_path / "book.vcf"


@pytest.fixture
def sync_to(store, source):
    def sync_to(text):
        source.write_text(text)
        return sync(store, SyncSettings(str(source)), "US")

    return sync_to


def test_a_sync_follows_additions_edits_and_deletions(store, sync_to):
    sync_to(AL + BO)
    report = sync_to(vcard("Al", "202-555-0199") + CY)
    assert str(report.changes) == "1 added, 1 updated, 1 removed"
    assert names(store.contacts()) == ["Al", "Cy"]
    assert store.search("al").candidates[0].lines[0].number == "+12025550199"


def test_a_sync_takes_over_cards_that_were_imported_first(store, sync_to):
    store.add(book({"name": "Al", "number": "202-555-0100"}, "Di"))
    sync_to(AL + BO)
    sync_to(BO)
    assert names(store.contacts()) == ["Bo", "Di"]


@pytest.mark.parametrize("text", ["", "\n", "Name,Phone\n", "<html>Error</html>", AL[:30]])
def test_an_empty_or_unreadable_source_changes_nothing(store, sync_to, text):
    sync_to(AL + BO)
    with pytest.raises(LapelError):
        sync_to(text)
    assert names(store.contacts()) == ["Al", "Bo"]


def test_a_file_that_was_cut_short_deletes_nobody(store, sync_to):
    sync_to(AL + BO + CY)
    assert "were kept" in sync_to(AL + BO[:-16]).problems[-1]
    assert names(store.contacts()) == ["Al", "Bo", "Cy"]


def test_a_broken_card_is_kept_while_other_deletions_go_ahead(store, sync_to):
    sync_to(AL + BO + CY)
    sync_to(BO.replace("END:VCARD\r\n", "") + CY)
    assert names(store.contacts()) == ["Bo", "Cy"]


def test_a_folder_is_followed_and_never_wipes_the_store(store, tmp_path):
    settings = SyncSettings(str(tmp_path))
    for name, text in {"al.vcf": AL, "bo.VCF": BO, "notes.txt": CY}.items():
        (tmp_path / name).write_text(text)
    sync(store, settings, "US")
    (tmp_path / "al.vcf").write_text("")
    assert "al.vcf is empty" in sync(store, settings, "US").problems[0]
    assert names(store.contacts()) == ["Al", "Bo"]
    (tmp_path / "al.vcf").unlink()
    assert sync(store, settings, "US").changes == Changes(removed=1, unchanged=1)
    (tmp_path / "bo.VCF").unlink()
    with pytest.raises(LapelError, match="were kept"):
        sync(store, settings, "US")


def test_a_source_is_read_again_only_after_a_change(store, source, sync_to):
    settings, first = SyncSettings(str(source)), sync_to(AL + "BEGIN:VCARD\nEND:VCARD\n")
    second = sync(store, settings, "US", first)
    assert (len(first.problems), second.problems, str(second.changes)) == (1, (), "1 unchanged")
    store.clear()
    third = sync(store, settings, "US", second)
    assert str(third.changes) == "1 added"
    source.write_text(AL + BO)
    assert sync(store, settings, "US", third).changes.added == 1


@pytest.mark.parametrize("uid", [(), ("UID:1",)])
def test_what_was_taught_survives_edits_and_an_absence(store, sync_to, uid):
    sync_to(vcard("Niamh Kelly", "202-555-0150", *uid) + BO)
    niamh = store.search("niamh").candidates[0].contact
    store.teach(niamh, "pronunciation", "Neev")
    store.teach(niamh, "alias", "the boss")
    for name, number in (("Niamh Kelly", "0151"), ("Niamh Byrne", "0151")):
        sync_to(vcard(name, f"202-555-{number}", *uid) + BO)
        assert plausible(store.search("neve")) == plausible(store.search("my boss")) == [name]
    sync_to(BO)
    assert not store.knows("neve")
    sync_to(vcard("Niamh Byrne", "202-555-0151", *uid) + BO)
    assert store.knows("neve")


def test_an_alias_does_not_pass_to_someone_else(store, sync_to):
    housemate = vcard("Di", "202-555-0100")
    sync_to(AL + housemate)
    store.teach(store.search("al").candidates[0].contact, "alias", "sweetheart")
    sync_to(housemate)
    sync_to(housemate + vcard("Al", "202-555-0177"))
    assert not store.knows("sweetheart")


def test_a_sync_that_is_killed_leaves_the_old_book(store, home, source, sync_to):
    sync_to(AL + BO)
    source.write_text("".join(vcard(f"New {n}") for n in range(50)))
    script = """
import os, pathlib, signal, sys
from lapel.contacts import index, store, sync
terms = index.terms
index.terms = lambda c: os.kill(os.getpid(), signal.SIGKILL) if c.display_name == "New 40" else terms(c)
sync.sync(store.ContactStore(pathlib.Path(sys.argv[1]), "glasses"), sync.SyncSettings(sys.argv[2]), "US")
"""  # noqa: E501
    assert (
        subprocess.run([sys.executable, "-c", script, home, source]).returncode == -signal.SIGKILL
    )
    assert names(store.contacts()) == ["Al", "Bo"]
    assert store.knows("al")
    assert sync_to(source.read_text()).changes == Changes(added=50, removed=2)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"source": " "}, "source is empty"),
        ({"source": "a.vcf", "every": 0}, "above 0"),
        ({"source": "ftp://127.0.0.1/"}, "not a usable address"),
        ({"source": "http://127.0.0.1:port/"}, "not a usable address"),
        ({"source": "a.vcf", "encoding": "klingon"}, "encoding is not known"),
    ],
)
def test_wrong_settings_are_named(table, cause):
    with pytest.raises(LapelError, match=cause):
        build(SyncSettings, table, "lapel.toml")
