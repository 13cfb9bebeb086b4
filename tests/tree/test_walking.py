import pytest

from schemalint.errors import SchemalintError
from schemalint.limits import MAX_FILE_BYTES
from schemalint.tree import FolderTree, MemoryTree


def test_the_walk_agrees_with_git_on_what_is_ignored(workspace):
    workspace.write(".gitignore", "build/\n*.gen.json\n!keep.gen.json\n/top.json\ndocs/**/draft.yaml\n[broken\n")
    workspace.write("app/.gitignore", "local.py\n!also.gen.json\n")
    for path in (
        *("build/a.json", "app/build/a.json", "a.gen.json", "keep.gen.json", "top.json", "app/top.json"),
        *("docs/a/b/draft.yaml", "draft.yaml", "app/local.py", "local.py", "app/also.gen.json", "Größe.JSON"),
    ):
        workspace.write(path, "")
    workspace.commit()
    tracked = [path for path in workspace.git("ls-files", "-z").split("\0") if path and ".gitignore" not in path]
    assert FolderTree(workspace.root).files() == sorted(tracked)
    assert FolderTree(workspace.root).files("app") == ["app/also.gen.json", "app/top.json"]


def test_an_ignored_folder_is_walked_when_it_is_named(workspace):
    workspace.write(".gitignore", "build/\n")
    workspace.write("build/a.json", "")
    workspace.commit()
    assert FolderTree(workspace.root).files("build") == ["build/a.json"]


def test_link_loops_environments_and_hidden_folders_are_passed_over(workspace):
    for path in ("a/real.json", "env/pyvenv.cfg", "env/lib.py", "node_modules/x/a.js", ".cache/a.json"):
        workspace.write(path, "")
    (workspace.root / "a/loop").symlink_to("..")
    (workspace.root / "self.json").symlink_to("self.json")
    (workspace.root / "dangling.json").symlink_to("nowhere")
    assert FolderTree(workspace.root).files() == ["a/real.json"]


def test_a_huge_file_is_refused_before_it_is_read(workspace):
    with (workspace.root / "huge.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(SchemalintError, match="the limit is"):
        FolderTree(workspace.root).read_text("huge.json")


def test_memory_lies_over_a_folder(workspace):
    workspace.write("a/one.json", "1")
    workspace.write("a/two.json", "2")
    tree = MemoryTree({"a/two.json": "two", "b/new.py": ""}, FolderTree(workspace.root))
    assert tree.files() == ["a/one.json", "a/two.json", "b/new.py"]
    assert [tree.read_text("a/one.json"), tree.read_text("a/two.json")] == ["1", "two"]
    assert tree.entries("") == ["a", "b"]
