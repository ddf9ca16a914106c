import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection

from kb.connectors import origin, syncing
from kb.connectors.folder import Folder
from kb.documents.files import open_file
from kb.documents.parsing import MOST_MEGABYTES
from kb.errors import Invalid, Problem
from kb.jobs import queue
from kb.review import deleting, drafting, publishing
from kb.review.agents import agent_for
from kb.review.models import Publication, Revision
from tests.connectors.steps import approve, change, edit, faults, item, states, sync


@pytest.fixture
def leave(folder, connector, reviewer):
    """A published file, beside one that is in review."""
    (folder / "leave.md").write_text("Leave is 20 days.")
    (folder / "pay.md").write_text("Pay is monthly.")
    sync(connector)
    approve("leave.md", reviewer)
    return folder / "leave.md"


def test_a_new_file_waits_for_a_reviewer_and_then_joins_the_agent(folder, connector, admin, reviewer, agent):
    change(connector, admin, groups=["sales"], authority="reference", joins=["desk"])
    (folder / "HR").mkdir()
    (folder / "HR" / "Leave policy.md").write_text("Leave is 20 days.")

    assert sync(connector) == "1 submitted for review"
    revision = item("HR/Leave policy.md").open()
    queue.run(revision.indexing_id)

    assert (revision.title, revision.groups, revision.content["authority"]) == (
        "Leave policy.md",
        ["sales"],
        "reference",
    )
    assert [chunk.text for chunk in revision.chunks.all()] == ["Leave is 20 days."]
    assert not Publication.objects.filter(item=revision.item).exists()
    publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
    assert agent_for(reviewer, "desk").settings.bundle == {"document": [revision.item.key]}


def test_a_file_saved_again_with_the_same_bytes_is_not_submitted(leave, connector):
    leave.write_text("Leave is 20 days.")

    assert sync(connector) == "2 unchanged"
    assert (states("leave.md"), states("pay.md")) == (["approved"], ["submitted"])


def test_a_change_goes_to_review_even_with_its_size_and_date_kept(leave, connector):
    before = leave.stat()
    leave.write_text("Leave is 25 days.")
    os.utime(leave, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert sync(connector) == "1 submitted for review, 1 unchanged"
    assert item("leave.md").live().number == 1
    with open_file(item("leave.md").open().content["file"]) as stored:
        assert stored.read() == b"Leave is 25 days."


def test_changes_replace_each_other_and_going_back_withdraws_them(leave, connector):
    for days in (25, 30, 20):
        leave.write_text(f"Leave is {days} days.")
        sync(connector)

    assert states("leave.md") == ["approved", "withdrawn", "withdrawn"]


def test_rejected_bytes_are_never_submitted_again(leave, connector, reviewer):
    leave.write_text("Leave is 99 days.")
    sync(connector)
    wrong = item("leave.md").open()
    publishing.reject(wrong, actor=reviewer, seen_hash=wrong.content_hash, reason="No.")

    for days in (99, 25, 99):
        leave.write_text(f"Leave is {days} days.")
        sync(connector)

    assert states("leave.md") == ["approved", "rejected", "withdrawn"]


def test_a_deleted_document_does_not_come_back_with_its_file(leave, connector, reviewer):
    deleting.delete(item("leave.md").live(), actor=reviewer, reason="Personal data.")
    leave.unlink()
    sync(connector)
    leave.write_text("Leave is 20 days.")

    assert sync(connector) == "2 unchanged"
    assert states("leave.md") == ["approved"]


@pytest.mark.parametrize(
    ("of_connector", "of_person", "kept"),
    [
        ({}, {"groups": ["sales"], "sensitivity": "confidential"}, (["sales"], 2)),
        ({"groups": ["hr", "sales"]}, {"groups": ["sales"]}, (["sales"], 1)),
        ({"groups": ["hr"]}, {"groups": ["sales"]}, (["sales"], 1)),
        ({"groups": ["sales"], "sensitivity": "restricted"}, {}, (["sales"], 3)),
    ],
)
def test_a_change_keeps_a_persons_edits_and_the_tighter_restrictions(
    leave, connector, person, operator, of_connector, of_person, kept
):
    cleared = {"groups": ["sales"], "attributes": {"clearance": ["confidential"]}}
    draft = edit("leave.md", person("ana", roles=["author"], **cleared), title="Leave", **of_person)
    drafting.submit(draft, actor=draft.author, seen_hash=draft.content_hash)
    approve("leave.md", person("rae", roles=["reviewer"], **cleared))
    change(connector, operator, **of_connector)
    leave.write_text("Leave is 25 days.")

    sync(connector)

    revision = item("leave.md").open()
    assert (revision.title, revision.groups, revision.sensitivity) == ("Leave", *kept)


@pytest.mark.parametrize("in_review", [False, True])
def test_a_change_waits_for_a_persons_revision(leave, connector, author, in_review):
    draft = edit("leave.md", author, title="Mine")
    if in_review:
        drafting.submit(draft, actor=author, seen_hash=draft.content_hash)
    leave.write_text("Leave is 25 days.")

    assert sync(connector) == "1 unchanged, 1 waiting"
    assert item("leave.md").open().content_hash == draft.content_hash
    drafting.withdraw(draft, actor=author, seen_hash=draft.content_hash)
    assert sync(connector) == "1 submitted for review, 1 unchanged"


def test_a_removed_file_is_retired_and_needs_review_to_return(leave, connector):
    leave.write_text("Leave is 25 days.")
    sync(connector)
    leave.unlink()

    assert sync(connector) == "1 unchanged, 1 removed"
    assert item("leave.md").publications.get().ending == "retired"
    assert sync(connector) == "1 unchanged"
    leave.write_text("Leave is 20 days.")
    sync(connector)
    assert states("leave.md") == ["approved", "withdrawn", "submitted"]
    assert item("leave.md").live() is None


@pytest.mark.parametrize(
    ("mishap", "said"),
    [("gone", "cannot be read"), ("empty", "No documents"), ("junk", "No documents"), ("barred", "No folder is")],
)
def test_a_missing_or_empty_folder_retires_nothing(leave, folder, connector, settings, mishap, said):
    shutil.rmtree(folder)
    if mishap != "gone":
        folder.mkdir()
    if mishap == "junk":
        (folder / "mount.exe").write_text("x")
    if mishap == "barred":
        settings.KB_CONNECTOR_FOLDERS = []

    sync(connector)

    assert said in connector.error and connector.error.endswith("Nothing was retired.")
    assert item("leave.md").live() and states("pay.md") == ["submitted"]


def test_an_unreadable_subfolder_retires_nothing(leave, folder, connector, monkeypatch):
    (folder / "locked").mkdir()
    leave.rename(folder / "locked" / "leave.md")
    scandir = os.scandir

    # Permissions do not stop root, who may be running the tests.
    def refusing(path):
        if path == folder / "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        sync(connector)

    assert connector.error == "The subfolder locked cannot be read: Permission denied. Nothing was retired."
    assert item("leave.md").live()


def test_too_many_files_are_refused_before_any_is_read(leave, connector, monkeypatch):
    monkeypatch.setattr(origin, "MOST_FILES", 1)

    assert sync(connector) == ""
    assert "more than 1 files" in connector.error


def test_bad_files_fail_alone_and_hidden_ones_are_skipped(folder, connector, tmp_path):
    (folder / ".git").mkdir()
    for name in ("good.md", "规定.txt", "~$good.docx", ".~lock.good.odt#", ".git/a.md", "Thumbs.db", "a.exe", "a.pdf"):
        (folder / name).write_text("Some words.")
    (folder / os.fsdecode(b"caf\xe9.md")).write_text("Some words.")
    (folder / "empty.md").touch()
    with (folder / "huge.txt").open("wb") as huge:
        huge.truncate(MOST_MEGABYTES * 1024 * 1024 + 1)
    os.mkfifo(folder / "pipe.md")
    (tmp_path / "outside.md").write_text("Not for the connector.")
    links = {"out.md": tmp_path / "outside.md", "up": tmp_path, "loop.md": "loop.md", "in.md": "good.md", "here": "."}
    for name, target in links.items():
        (folder / name).symlink_to(target)

    assert sync(connector) == "3 submitted for review, 9 failed"
    causes = {
        "a.exe": ".exe",
        "a.pdf": "PDF",
        "caf\ufffd.md": "Rename it",
        "empty.md": "empty",
        "huge.txt": "larger than the limit",
        "pipe.md": "not an ordinary file",
        "out.md": "leads out",
        "up": "leads out",
        "loop.md": "cannot be read",
    }
    assert {path: causes[path] in note for path, note in faults().items()} == dict.fromkeys(causes, True)
    assert sync(connector) == "3 unchanged, 9 failed"


def test_a_file_that_became_a_link_after_the_listing_is_not_opened(folder, tmp_path):
    (tmp_path / "outside.md").write_text("Not for the connector.")
    (folder / "a.md").symlink_to(tmp_path / "outside.md")

    with pytest.raises(Problem, match="leads out"), Folder(folder).open("a.md"):
        pass


def test_a_file_that_breaks_leaves_its_document_published(leave, connector):
    leave.write_text("")
    sync(connector)
    assert faults() == {"leave.md": "The file is empty."}

    leave.write_text("Leave is 20 days.")
    sync(connector)
    assert (faults(), states("leave.md")) == ({}, ["approved"])
    assert item("leave.md").live()


def test_a_retired_agent_is_named_and_the_file_is_tried_again(folder, connector, admin, agent):
    change(connector, admin, joins=["desk"])
    publishing.retire(agent, actor=admin, reason="Closed.")
    (folder / "a.md").write_text("Some words.")

    sync(connector)
    assert "no longer published" in faults()["a.md"]
    change(connector, admin, joins=[])
    assert sync(connector) == "1 submitted for review"
    with pytest.raises(Invalid, match="joins"):
        change(connector, admin, joins=["desk"])


def test_settings_saved_during_a_run_hold_for_the_rest_of_it(folder, connector, admin):
    (folder / "a.md").write_text("Some words.")

    def tighten(stage, percent):
        if stage == "Reading the files" and not connector.groups:
            change(connector, admin, groups=["sales"])
            connector.refresh_from_db()

    syncing.run(connector.pk, tighten)

    assert item("a.md").open().groups == ["sales"]


@pytest.mark.django_db(transaction=True)
def test_two_runs_at_once_submit_a_file_once(folder, connector):
    (folder / "a.md").write_text("Some words.")
    listed, go_on = Event(), Event()

    def pause(stage, percent):
        if stage == "Reading the files":
            listed.set()
            go_on.wait(60)

    def first_run():
        try:
            syncing.run(connector.pk, pause)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        first = pool.submit(first_run)
        listed.wait(60)
        syncing.run(connector.pk)
        go_on.set()
        first.result()

    assert Revision.objects.count() == 1
    assert sync(connector) == "1 unchanged"
