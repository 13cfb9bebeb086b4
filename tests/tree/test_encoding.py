import codecs

import pytest

from schemalint.errors import SchemalintError
from schemalint.tree import FolderTree
from schemalint.tree.encoding import decode, encode_like
from schemalint.tree.writing import write_text

TEXT = '{\n  "größe": "😀"\n}\n'
SAVED = {
    "utf-8": TEXT.encode(),
    "utf-8 with a mark": codecs.BOM_UTF8 + TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "mixed line ends": TEXT.replace("\n", "\r\n", 1).encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16 without a mark": TEXT.encode("utf-16-le"),
    "utf-32 be": codecs.BOM_UTF32_BE + TEXT.encode("utf-32-be"),
    "utf-32 without a mark": TEXT.encode("utf-32-le"),
    "utf-32": TEXT.encode("utf-32"),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_reads_the_same_and_writes_back_as_it_was(data):
    assert decode(data, "a.json") == TEXT
    assert encode_like(data, TEXT, "a.json") == data


def test_a_new_line_takes_the_usual_line_end():
    assert encode_like(b"a\r\nb\r\nc\n", "a\nnew\nb\nc\n", "a.yaml") == b"a\r\nnew\r\nb\r\nc\n"


def test_python_coding_comment():
    assert decode(b"#!/bin/python\n# coding: latin-1\nx = '\xe9'\n", "a.py").endswith("'é'\n")


@pytest.mark.parametrize("head", [b"# caf\xe9\r\n# coding: cp1252\r\n", b"# -*- coding: latin-1 -*- caf\xe9\n"])
def test_a_coding_comment_beside_other_letters(head):
    text = decode(data := head + b"x = '\xe9'", "a.py")
    assert text.endswith("x = 'é'")
    assert encode_like(data, text, "a.py") == data


@pytest.mark.parametrize("name", ["nonsense", "hex"])
def test_a_coding_comment_that_names_no_text_encoding(name):
    with pytest.raises(SchemalintError, match="unknown encoding"):
        decode(f"# coding: {name}\n".encode(), "a.py")


def test_undecodable_bytes_name_the_file_and_line():
    with pytest.raises(SchemalintError, match=r"a\.json:2: the file is not valid UTF-8"):
        decode(b'{\n"caf\xe9": 1}', "a.json")


def test_writing_keeps_the_mode_and_goes_through_a_link(workspace):
    real = workspace.write("real.json", b"{}\r\n")
    real.chmod(0o640)
    (workspace.root / "link.json").symlink_to("real.json")
    write_text(FolderTree(workspace.root), "link.json", "[]\n")
    assert real.read_bytes() == b"[]\r\n"
    assert real.stat().st_mode & 0o777 == 0o640
    assert (workspace.root / "link.json").is_symlink()


def test_an_interrupted_write_leaves_the_file_whole_and_no_litter(workspace, monkeypatch):
    workspace.write("a.json", "{}")

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_text(FolderTree(workspace.root), "a.json", "[]")
    assert [(file.name, file.read_text()) for file in workspace.root.iterdir()] == [("a.json", "{}")]
