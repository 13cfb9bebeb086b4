from concurrent.futures import ThreadPoolExecutor

import pytest

from schemalint.cache import Cache, build_name, digest


@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: data.replace(b"sw", b"SW"), lambda _: b"\xff"])
def test_a_damaged_entry_is_a_miss(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("kind", "key", {"answer": 42})
    assert cache.get("kind", "key") == {"answer": 42}
    (entry,) = tmp_path.rglob("key")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get("kind", "key") is None


def test_a_reader_never_sees_half_of_a_write(tmp_path):
    cache = Cache(tmp_path)

    def write_then_read(number):
        cache.put("kind", "key", [number] * 5000)
        return cache.get("kind", "key")

    with ThreadPoolExecutor(4) as pool:
        assert all(len(value) == 5000 and len(set(value)) == 1 for value in pool.map(write_then_read, range(40)))


def test_an_unwritable_folder_is_no_error(tmp_path):
    (tmp_path / "file").write_text("")
    cache = Cache(tmp_path / "file")
    cache.put("kind", "key", 1)
    assert cache.get("kind", "key") is None


def test_another_build_does_not_read_the_entries(tmp_path, monkeypatch):
    package = tmp_path / "package"
    package.mkdir()
    monkeypatch.setattr("schemalint.cache.__file__", str(package / "cache.py"))
    monkeypatch.setattr("schemalint.cache.build_name", build_name.__wrapped__)
    cache = Cache(tmp_path / "cache")
    (package / "reader.py").write_text("SIZE < 1")
    cache.put("kind", "key", 1)
    assert cache.get("kind", "key") == 1
    (package / "reader.py").write_text("SIZE > 1")
    assert cache.get("kind", "key") is None


def test_parts_of_a_key_do_not_run_together():
    assert digest("ab", "c") != digest("a", "bc")


def test_an_entry_that_would_run_code_is_a_miss(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    cache = Cache(tmp_path)
    cache.put("kind", "key", Touch())
    assert cache.get("kind", "key") is None
    assert not (tmp_path / "touched").exists()
