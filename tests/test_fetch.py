import pytest
import srsly

from scripts import fetch


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(fetch.MIRROR_VARIABLE, "mirror")
    asset = {"dest": "assets/data/set/a.txt", "checksum": fetch.checksum(b"right")}
    srsly.write_yaml("project.yml", {"assets": [asset]})
    source = tmp_path / "mirror/set/a.txt"
    source.parent.mkdir(parents=True)
    source.write_bytes(b"right")
    return source


def test_a_corrupt_copy_is_replaced(mirror):
    fetch.main("set")
    (fetch.DATA / "set/a.txt").write_bytes(b"wrong")
    fetch.main("set")
    assert (fetch.DATA / "set/a.txt").read_bytes() == b"right"


def test_a_bad_checksum_fails_and_leaves_no_file(mirror):
    mirror.write_bytes(b"wrong")
    with pytest.raises(SystemExit, match="checksum"):
        fetch.main("set")
    assert not (fetch.DATA / "set/a.txt").exists()


def test_a_missing_file_fails(mirror):
    mirror.unlink()
    with pytest.raises(SystemExit, match="Cannot get"):
        fetch.main("set")
