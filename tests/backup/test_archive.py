import io
import stat

import pytest

from kb.backup import archive
from kb.errors import Problem


def write(path, name="files/documents/a.txt"):
    with archive.writing(path) as writer:
        writer.add(archive.DATABASE, io.BytesIO(b"rows"))
        writer.add(name, io.BytesIO(b"words"))
        writer.describe(postgresql=18, migrations=[("audit", "0001_initial")], key_fingerprint="0")
    return path


def refusal(path):
    with pytest.raises(Problem) as problem, archive.reading(path):
        pass
    return str(problem.value)


def test_a_failed_backup_leaves_the_one_before_and_nothing_else(tmp_path):
    path = write(tmp_path / "backup")
    with pytest.raises(OSError, match="full"), archive.writing(path) as writer:
        writer.add(archive.DATABASE, io.BytesIO(b"half"))
        raise OSError("full")

    assert [each for each in tmp_path.iterdir() if each.is_file()] == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with archive.reading(path) as (contents, _):
        assert contents.read(archive.DATABASE) == b"rows"


def test_any_changed_byte_and_any_cut_is_noticed(tmp_path):
    path = write(tmp_path / "backup")
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert str(path) in refusal(path)
        path.write_bytes(whole[:at])
        assert str(path) in refusal(path)

    path.write_bytes(whole[: len(whole) // 2])
    assert "cut off" in refusal(path)
    path.write_bytes(whole.replace(b"words", b"wordy"))
    assert "altered" in refusal(path)
    path.write_text("A letter.")
    assert "not a Countersign backup" in refusal(path)


def test_a_newer_format_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(archive, "FORMAT", archive.FORMAT + 1)
        path = write(tmp_path / "backup")

    assert "newer Countersign" in refusal(path)


@pytest.mark.parametrize("name", ["sources/../secret-key", "sources//etc/x", "secret-key"])
def test_a_name_outside_the_two_folders_is_refused(tmp_path, name):
    assert "altered" in refusal(write(tmp_path / "backup", name))
