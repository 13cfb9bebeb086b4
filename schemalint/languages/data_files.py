"""The data files that code names by a string."""

from posixpath import commonpath

from schemalint.store import Store

DATA_SUFFIXES = (".json", ".jsonc", ".jsonl", ".yaml", ".yml", ".toml", ".ini", ".csv", ".tsv", ".txt", ".md")
TEXT_SUFFIXES = (".txt", ".md", ".mdx", ".prompt", ".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".xml", ".html")


def may_name(text: str, path: str) -> bool:
    """Whether a string in code can be the path of a file, or the end of it."""
    steps = [step for step in text.replace("\\", "/").split("/") if step not in ("", ".", "..")]
    return bool(steps) and all(a == b for a, b in zip(reversed(steps), reversed(path.split("/")), strict=False))


def files_named(store: Store, text: str, asker: str, suffixes: tuple[str, ...] = DATA_SUFFIXES) -> list[str]:
    """The files that a string in the file `asker` can mean: of all that fit, those nearest to it."""
    name = text.replace("\\", "/").rpartition("/")[2]
    fitting = [path for path in store.named(suffixes, name) if may_name(text, path)] if name.endswith(suffixes) else []
    nearness = {path: len(commonpath([path, asker])) for path in fitting}
    return [path for path in fitting if nearness[path] == max(nearness.values())]
