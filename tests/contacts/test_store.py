import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from lapel.contacts.store import Changes, ContactStore, devices_with_contacts
from lapel.core.errors import LapelError
from tests.contacts.helpers import book, names, plausible


def tamper(home, script):
    with closing(sqlite3.connect(home / "contacts" / "glasses.sqlite3")) as db:
        db.executescript(script)


def test_adding_twice_changes_nothing(store):
    people = book("Alice", "Bob")
    assert store.add(people) == Changes(added=2)
    revision = store.revision
    assert store.add(people) == Changes(unchanged=2)
    assert (store.contacts(), store.revision) == (people, revision)


def test_two_people_with_one_name_stay_separate(store):
    store.add(book({"name": "John Smith", "number": "2025550101", "id": "1"}))
    store.add(
        book(
            {"name": "John Smith", "number": "3035550101"},
            {"name": "Bo", "id": "1", "number": "2025550109"},
        )
    )
    assert names(store.contacts()) == ["Bo", "John Smith", "John Smith"]


def test_an_edited_card_replaces_the_old(store):
    store.add(book({"name": "Al", "id": "u", "number": "2025550101"}, "Bo"))
    bo = {"name": "Bo", "phones": ["2025550101", "2025550107"]}
    assert store.add(book({"name": "Al", "id": "u", "number": "2025550109"}, bo)).updated == 2
    assert store.count() == 2
    assert names(store.by_number("+12025550109")) == ["Al"]
    assert names(store.by_number("+12025550101")) == ["Bo"]


def test_each_device_has_its_own_private_store(store, home):
    store.add(book("Alice"))
    with ContactStore(home, "phone") as phone:
        assert not phone.knows("alice")
    assert devices_with_contacts(home) == {"glasses": 1}
    assert {stat.S_IMODE(path.stat().st_mode) for path in (home / "contacts").iterdir()} == {0o600}


@pytest.mark.parametrize("device_id", ["", "../x", ".x", "a b", "a\n", "a" * 65])
def test_a_device_id_cannot_name_another_path(home, device_id):
    with pytest.raises(LapelError, match="cannot be a device id"):
        ContactStore(home, device_id)


def test_a_source_replaces_only_its_own_contacts(store):
    alice, bob, cy = book("Alice", "Bob", "Cy")
    store.add([alice])
    store.replace("server", [bob, cy])
    assert store.replace("server", [cy]) == Changes(removed=1, unchanged=1)
    assert names(store.contacts()) == ["Alice", "Cy"]
    assert not store.knows("bob")
    with pytest.raises(LapelError, match="were kept"):
        store.replace("server", [])


def test_searches_see_one_whole_book_or_the_other_during_writes(store, home):
    versions = [book(*(f"Sean {each}{n}" for n in range(9))) for each in "AB"]
    store.replace("server", versions[0])

    def write():
        with ContactStore(home, "glasses") as other:
            for turn in range(1, 12):
                other.replace("server", versions[turn % 2])

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        while not writer.done():
            assert sorted(plausible(store.search("shawn"))) in map(names, versions)
        writer.result()
    assert store.contacts() == versions[1]


def test_an_index_from_other_rules_is_rebuilt(store, home):
    store.add(book("Sean"))
    tamper(home, "DELETE FROM terms; UPDATE state SET fingerprint = 'old'")
    with ContactStore(home, "glasses") as reopened:
        assert reopened.knows("shawn")


def test_a_newer_or_damaged_store_is_refused(store, home):
    tamper(home, "PRAGMA user_version = 99")
    with pytest.raises(LapelError, match="upgrade Lapel"):
        ContactStore(home, "glasses")
    (home / "contacts" / "phone.sqlite3").write_text("not a database " * 99)
    with pytest.raises(LapelError, match="is damaged"):
        ContactStore(home, "phone")
