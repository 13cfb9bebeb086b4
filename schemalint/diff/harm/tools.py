"""Code that picks out a tool's calls by its name, as a chat's front end does. No trace from the tool reaches it."""

import re
from collections.abc import Collection, Iterator

from schemalint.diff.harm.texts import Texts, headings
from schemalint.diff.model import LeftBehind
from schemalint.schema import Location, Schema
from schemalint.tree import Tree
from schemalint.tree.base import language_of
from schemalint.tree.paths import is_test_path

_HOLDER = re.compile(r"""\b(?:const|function) ([\w$]+)|([\w$-]+)["']?: \w*[tT]ool\(""")
_OF_A_CALL = re.compile(r"""(?i:call|tool|block)[\w$]*(?:\??\.?\[0\])?[?!]?(?:\.|\[["'])(?:input|args)\b""")
_ARGUMENTS = r"""\b(?:input|args|arguments)\b"""


def names_of(schema: Schema, tree: Tree) -> set[str]:
    """What a model may call a tool. In a script, that is the key under which it or its factory is given to a call."""
    names = set(schema.tool_names)
    sends = (one for one in schema.sends if one.route.mode == "tool" and not (one.tool or one.route.asks_for_answer))
    for place, call in {(one.location, one.call or "") for one in sends if one.location and schema.language == "zod"}:
        text = tree.text_or_nothing(place.path)
        found = (_HOLDER.search(line) for line in headings(text, place.line))
        if holder := next((one[1] or one[2] for one in found if one), None):
            given = text + tree.text_or_nothing(call.partition("::")[0] or place.path)
            names |= set(re.findall(rf"""(?<![\w$])([\w$-]+)["']?: {re.escape(holder)}\b""", given)) or {holder}
    return names


def is_declared(texts: Texts, tool: str, home: str, prompts: Collection[tuple[str, int]]) -> bool:
    """Whether the program still has the name, other than in a test for it or on the lines of `prompts`."""
    word = re.compile(rf"(?<![\w$]){re.escape(tool)}(?![\w$])")
    return any(
        word.search(line) and not _test_for(tool).search(line)
        for path, number, line in texts.lines(tool)
        if language_of(path) == language_of(home) and not is_test_path(path) and (path, number) not in prompts
    )


def _test_for(tool: str) -> re.Pattern[str]:
    """The AI SDK gives a tool's part of a message the type `tool-NAME`."""
    is_named = r"""(?i:name)\W{0,3}\s*[=!]==?\s*["']|\bcase ["']"""
    return re.compile(rf"""(?:{is_named}|["']tool-)({re.escape(tool)})["']""")


def reads_argument(texts: Texts, place: Location, line: str, tools: Collection[str], senders: Collection[str]) -> bool:
    """Whether a read is of a call's arguments, in a file of `senders` or under a test for one of some tools."""
    before, after = line[: place.column - 1], line[place.column - 1 :]
    is_taken = re.search(rf"{_ARGUMENTS}\W+(?:get\(.)?$", before) or re.search(rf"\}}\s*=.*{_ARGUMENTS}\W*$", after)
    # A fallback serves old calls.
    if not is_taken or re.search(rf"{_ARGUMENTS}.*(?:\?\?|\|\||\bor)\s*\S*$", before):
        return False
    if place.path in senders and _OF_A_CALL.search(line):
        return True
    return any(_test_for(tool).search(one) for one in headings(texts.by_path[place.path], place.line) for tool in tools)


def stale_tests(texts: Texts, tool: str, successor: str) -> Iterator[LeftBehind]:
    """Code that shows a removed tool may serve old conversations, so then only tests count."""
    for path, number, line in texts.lines(tool):
        found = _test_for(tool).search(line)
        if not found or texts.expects_absence(path, number) or not re.search("(?i)tool", texts.around(path, number)):
            continue
        if not _test_for(successor).search(texts.by_path[path]) if successor else is_test_path(path):
            yield LeftBehind(
                Location(path, number, found.start(1) + 1, len(tool)), f"still looks for the tool `{tool}`"
            )
