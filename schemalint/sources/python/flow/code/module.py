"""One file's syntax, of which each function is parsed and indexed when something first needs it."""

import ast
import re
from functools import cached_property

from schemalint.schema import Location
from schemalint.sources.python.flow.code.indexing import Indexer, Scope, Syntax
from schemalint.sources.python.flow.code.search import word_pattern
from schemalint.sources.python.flow.code.shapes import end_position, position
from schemalint.sources.python.flow.code.skeleton import Excerpt, Function, parse_skeleton
from schemalint.sources.python.syntax import parse_expression


class Module:
    def __init__(self, path: str, text: str, syntax: Syntax) -> None:
        self.path = path
        self.text = text
        self._syntax = syntax
        self._indexer = Indexer(syntax)
        self._searched: set[str] = set()
        self._quoted: dict[ast.Constant, ast.expr | None] = {}
        tree, excerpts = parse_skeleton(text)
        self.tree = tree or ast.Module([], [])
        # The source that could not be parsed: a name in it may be used in any way.
        self.unreadable = "" if tree else text
        self.scope = syntax.inside[self.tree] = syntax.around[self.tree] = Scope(self, self.tree, None)
        self._indexer.visit_all(self.tree.body, self.tree, self.scope)
        self.star_imports = self._indexer.star_imports
        functions = (one for one in self._indexer.functions if isinstance(one, Function) and one.lineno in excerpts)
        self._stubs: dict[Function, Excerpt] = {function: excerpts[function.lineno] for function in functions}
        # These add to the module's own variables.
        self.open_matching(r"global (?<=[ \t]global )")

    def open(self, function: ast.AST) -> None:
        """Fill in a function, if it is still a stub."""
        if not isinstance(function, Function) or not (excerpt := self._stubs.pop(function, None)):
            return
        if parsed := excerpt.parse():
            function.args, function.body, function.returns = parsed.args, parsed.body, parsed.returns
            function.end_lineno, function.end_col_offset = parsed.end_lineno, parsed.end_col_offset
            self._indexer.function_body(function)
        else:
            self.unreadable += excerpt.text

    def open_matching(self, pattern: str) -> None:
        if pattern not in self._searched:
            self._searched.add(pattern)
            search = re.compile(pattern).search
            for function in [function for function, excerpt in self._stubs.items() if search(excerpt.text)]:
                self.open(function)

    def open_line(self, line: int) -> None:
        for function, excerpt in list(self._stubs.items()):
            if excerpt.line <= line <= excerpt.line + excerpt.text.count("\n"):
                self.open(function)

    def mentions(self, word: str, followed_by: str = "") -> list[ast.AST]:
        """The names, attributes, keywords, imports and strings that are this word, in the order of the text.

        Only functions in which the pattern `followed_by` comes after the word are sure to be searched.
        """
        if word not in self.text:
            return []
        self.open_matching(word_pattern(word, followed_by))
        return sorted(self._indexer.mentions.get(word, ()), key=position)

    def strings(self, part: str) -> list[ast.Constant]:
        """The short string constants that hold some text."""
        self.open_matching(re.escape(part))
        found = [node for text, nodes in self._indexer.mentions.items() if text and part in text for node in nodes]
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
