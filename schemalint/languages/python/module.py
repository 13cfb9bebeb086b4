"""One file's syntax, of which each function is parsed and indexed when something first needs it."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from schemalint.languages.python.nodes import Function, end_position, position
from schemalint.languages.python.scopes import Indexer, Scope, Syntax
from schemalint.languages.python.search import word_pattern
from schemalint.languages.python.skeleton import Excerpt, parse_skeleton
from schemalint.languages.python.syntax import parse_expression
from schemalint.schema import Location

_GLOBAL_STATEMENT = r"global (?<=[ \t]global )\s*(?:\\|\w+[ \t]*(?:[,;#\\\n]|$))"


class LazyModule:
    def __init__(self, path: str, text: str, syntax: Syntax) -> None:
        self.path = path
        self.text = text
        self._syntax = syntax
        self._outline = Indexer(syntax)
        self._bodies: dict[Function, Indexer] = {}
        self._searched: dict[str, list[Function]] = {}
        self._quoted: dict[ast.Constant, ast.expr | None] = {}
        tree, excerpts = parse_skeleton(text)
        self.tree = tree or ast.Module([], [])
        # The source that could not be parsed: a name in it may be used in any way.
        self.unreadable = "" if tree else text
        self.scope = syntax.inside[self.tree] = syntax.around[self.tree] = Scope(self, self.tree, None)
        with self._unless_too_deep(text):
            self._outline.visit_all(self.tree.body, self.tree, self.scope)
        self.star_imports = self._outline.star_imports
        functions = (one for one in self._outline.functions if isinstance(one, Function) and one.lineno in excerpts)
        self._excerpts: dict[Function, Excerpt] = {function: excerpts[function.lineno] for function in functions}
        if "global " in text:
            # These add to the module's own variables.
            self.open_matching(_GLOBAL_STATEMENT)

    def open(self, function: ast.AST) -> None:
        """Fill in a function, if it is still a stub."""
        if not isinstance(function, Function) or function in self._bodies or function not in self._excerpts:
            return
        indexer = self._bodies[function] = Indexer(self._syntax)
        if parsed := self._excerpts[function].parse():
            function.args, function.body, function.returns = parsed.args, parsed.body, parsed.returns
            function.end_lineno, function.end_col_offset = parsed.end_lineno, parsed.end_col_offset
            with self._unless_too_deep(self._excerpts[function].text):
                indexer.function_body(function)
        else:
            self.unreadable += self._excerpts[function].text

    @contextmanager
    def _unless_too_deep(self, text: str) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            self.unreadable += text

    def open_matching(self, pattern: str) -> list[Indexer]:
        """The index of the module's outline, and of each function whose text matches."""
        if pattern not in self._searched:
            search = re.compile(pattern).search
            self._searched[pattern] = [function for function, part in self._excerpts.items() if search(part.text)]
            for function in self._searched[pattern]:
                self.open(function)
        return [self._outline, *(self._bodies[function] for function in self._searched[pattern])]

    def open_line(self, line: int) -> ast.AST:
        """The outermost function that holds a line, or else the module."""
        for function, excerpt in self._excerpts.items():
            if excerpt.line <= line <= excerpt.line + excerpt.text.count("\n"):
                self.open(function)
                return function
        return self.tree

    def mentions(self, word: str, followed_by: str = "") -> list[ast.AST]:
        """The names, attributes, keywords, imports and strings that are this word, in the order of the text.

        A function is searched only if, somewhere in it, the pattern `followed_by` comes after the word.
        """
        indexes = self.open_matching(word_pattern(word, followed_by)) if word in self.text else []
        return sorted((node for index in indexes for node in index.mentions.get(word, ())), key=position)

    def strings(self, part: str) -> list[ast.Constant]:
        """The short string constants that hold some text."""
        tables = (index.mentions for index in self.open_matching(re.escape(part)))
        found = [node for table in tables for text, nodes in table.items() if text and part in text for node in nodes]
        return sorted((node for node in found if isinstance(node, ast.Constant)), key=position)

    def unquote(self, annotation: ast.Constant) -> ast.expr | None:
        """The expression that a forward reference spells."""
        if annotation not in self._quoted:
            found = self._quoted[annotation] = parse_expression(str(annotation.value), annotation)
            # In a scope of its own, so that what a search finds does not depend on whether this has run.
            around = self._syntax.around[annotation]
            Indexer(self._syntax).visit_all([found], annotation, Scope(self, annotation, around))
        return self._quoted[annotation]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def locate(self, node: ast.AST) -> Location:
        line, start = position(node)
        last_line, end = end_position(node)
        text = self.lines[line - 1].encode()
        before, spanned = text[:start], text[start : end if last_line == line else None]
        return Location(self.path, line, len(before.decode(errors="ignore")) + 1, len(spanned.decode(errors="ignore")))
