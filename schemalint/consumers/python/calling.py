"""Follow a value into the call to which it is passed."""

import ast
import re
from collections.abc import Iterator

from msgspec import Struct

from schemalint.consumers.python.access import Access
from schemalint.consumers.python.held import ELEMENT, VALUE, Held, entry
from schemalint.consumers.python.storing import Storing
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES, exit_kind
from schemalint.languages.python.arguments import parameter_for, passed_by_position, receiver
from schemalint.languages.python.nodes import (
    Function,
    FunctionOrLambda,
    decorators,
    dotted,
    is_validator,
    keyword_of,
    last_name,
    parameters,
)
from schemalint.languages.python.scopes import parent_of
from schemalint.languages.python.values import External, Fragment, Frame, Invocation, Member, Parameter

_MAX_FRAMES = 12


class Calling(Struct):
    _work: Worklist
    _access: Access
    _storing: Storing

    def use(self, call: ast.Call, argument: ast.AST, held: Held) -> None:
        if argument is call.func:
            if held.is_runner:
                self._work.follow(call, held.unwrapped())
            else:
                self._work.escape(held)
            return
        assert isinstance(argument, ast.expr)
        if self._work.is_scalar(held) and not self._work.is_worth_following(held):
            return
        if self._parses(call, argument, held) or self._follows_standard(call, argument, held):
            return
        if not held.layers and any(keyword.arg is None and keyword.value is argument for keyword in call.keywords):
            for name in self._keywords_needed(call, held):
                self._access.values_at(argument, name, held)
        if not (self._enters(Invocation.of(call), argument, held) or self._fills(call, held)):
            self._work.escape(held)

    def _parses(self, call: ast.Call, argument: ast.expr, held: Held) -> bool:
        """`json.loads(text)`, `Schema.model_validate(data)` and `Schema(**data)`."""
        if held.layers:
            is_run = held.is_runner and dotted(call.func).startswith("Runner.")
            if is_run:
                self._work.follow(call, held.unwrapped())
            return is_run
        name = last_name(call.func)
        is_method = name.startswith(("model_validate", "parse_")) and name in NAMES["parsing"]
        if is_method and isinstance(call.func, ast.Attribute):
            parses = self._is_schema(call.func.value, held)
        elif any(keyword.arg is None and keyword.value is argument for keyword in call.keywords):
            parses = self._is_schema(call.func, held)
        else:
            parses = name in NAMES["parsing"]
        if parses:
            self._work.follow(call, held._replace(form="parsed"))
        return parses

    def _keywords_needed(self, call: ast.Call, held: Held) -> Iterator[str]:
        """What `**output` must supply: the holes of a template, or the parameters of a function."""
        if isinstance(call.func, ast.Attribute) and call.func.attr == "format":
            texts = self._work.evaluator.constants(call.func.value, held.frame) or ()
            names = [name for text in texts for name in re.findall(r"(?<!\{)\{(\w+)", str(text))]
        else:
            functions = (one.node for one in self._work.callers.callees(call.func, held.frame) or ())
            names = [
                one.arg for function in functions if isinstance(function, Function) for one in parameters(function)
            ]
        return (name for name in names if not keyword_of(call, name))

    def _is_schema(self, node: ast.expr, held: Held) -> bool:
        values = [value for value in self._work.evaluator.values(node, held.frame) if not isinstance(value, Member)]
        own = [value for value in values if isinstance(value, Fragment) and value.node in self._work.classes_at(held)]
        return bool(own) and all(isinstance(value, Parameter) or value in own for value in values)

    def _follows_standard(self, call: ast.Call, argument: ast.expr, held: Held) -> bool:
        """Builtins and helpers from the standard library."""
        callees, name, work = self._work.evaluator.values(call.func), last_name(call.func), self._work
        modules = {one.name.partition(".")[0] if isinstance(one, External) else "" for one in callees}
        if not callees or not modules <= NAMES["standard_modules"]:
            return False
        index = call.args.index(argument) if argument in call.args else None
        if name in NAMES["same_value_functions"] or (name == "str" and work.is_scalar(held)):
            self.apply_key(call, held)
            work.follow(call, held)
        elif name in NAMES["element_functions"] and index == 0 and (len(call.args) == 1 or name.endswith("next")):
            self.apply_key(call, held)
            for element in self._access.elements(held):
                work.follow(call, element)
        elif name == "getattr" and index == 0 and len(call.args) > 1:
            self._access.look_up(call, call.args[1], held)
        elif name in ("enumerate", "zip") and index is not None and not isinstance(argument, ast.Starred):
            for element in self._access.elements(held):
                work.follow(call, element.inside(ELEMENT, entry(index if name == "zip" else 1)))
        elif name == "gather" and index is not None:
            is_spread = any(isinstance(one, ast.Starred) for one in call.args)
            work.follow(call, held.inside(ELEMENT if is_spread else entry(index)))
        elif name == "map" and index == 1 and len(call.args) == 2:
            self._apply(call.args[0], call, held)
        elif name == "dict" and isinstance(named := parent_of(argument), ast.keyword) and named.arg:
            work.follow(call, held.inside(entry(named.arg)))
        else:
            return name in NAMES["blind_functions"]
        return True

    def apply_key(self, call: ast.Call, held: Held) -> None:
        """Hand each element to the function that a sort or a filter is given."""
        function = call.args[0] if last_name(call.func) == "filter" and call.args else keyword_of(call, "key")
        if function and not isinstance(function, ast.Constant):
            self._apply(function, call, held)

    def _apply(self, function: ast.expr, call: ast.Call, held: Held) -> None:
        for element in self._access.elements(held):
            if isinstance(function, ast.Call) and last_name(function) in ("attrgetter", "itemgetter"):
                for key in function.args:
                    self._access.look_up(function, key, element)
                continue
            callees = self._work.callers.callees(function, held.frame) or [Fragment(function)]
            for callee, _ in callees:
                if isinstance(callee, FunctionOrLambda) and (first := passed_by_position(callee)[:1]):
                    # No argument of the call is the function's own.
                    self._bind(first[0], Invocation(call, len(call.args)), callee, element)
                else:
                    self._work.escape(element)

    def _enters(self, invocation: Invocation, argument: ast.expr, held: Held) -> bool:
        if not self._work.is_worth_following(held):
            return False
        entered = False
        for callee, _ in self._work.callers.callees(invocation.callee, held.frame) or ():
            functions = [callee]
            if isinstance(callee, ast.ClassDef):
                functions = self._work.evaluator.classes.declared(callee, "__init__")
                entered = entered or (not functions and self._builds(invocation.call, callee, argument, held))
            for function in functions:
                if isinstance(function, FunctionOrLambda) and not self._is_abstract(function):
                    if parameter := parameter_for(invocation, function, argument):
                        self._bind(parameter, invocation, function, held)
                    else:
                        self._work.escape(held)
                    entered = True
        return entered

    def _is_abstract(self, function: FunctionOrLambda) -> bool:
        if isinstance(function, ast.Lambda):
            return False
        lines = (line.value if isinstance(line, ast.Expr) else line for line in function.body)
        return all(isinstance(line, ast.Constant | ast.Pass | ast.Raise) for line in lines)

    def _bind(self, parameter: ast.arg, invocation: Invocation | None, function: FunctionOrLambda, held: Held) -> None:
        if not decorators(function) <= NAMES["plain_decorators"]:
            self._work.escape(held)
        is_too_deep = held.frame and (held.frame.of(function) or held.frame.depth > _MAX_FRAMES)
        frame = Frame(invocation, function, held.frame) if invocation and not is_too_deep else None
        self._storing.bind_variable(parameter, held._replace(frame=frame))

    def enter_method(self, method: FunctionOrLambda, call: ast.Call | None, held: Held) -> None:
        if this := receiver(method):
            self._bind(this, Invocation(call) if call else None, method, held)

    def _builds(self, call: ast.Call, cls: ast.ClassDef, argument: ast.expr, held: Held) -> bool:
        """A dataclass or model of the project that wraps the value."""
        classes = self._work.evaluator.classes
        lineage, fields = classes.lineage(cls), classes.fields(cls)
        foreign = {last_name(base) for one in lineage for base in one.bases if not classes.named_by(base)}
        placed = (field for field, given in zip(fields, call.args, strict=False) if given is argument)
        name = None if isinstance(argument, ast.Starred) else getattr(parent_of(argument), "arg", next(placed, None))
        if name not in fields or name is None or not foreign <= NAMES["record_bases"] or self._work.is_spent(held):
            return False
        record = held.inside(entry(name, cls))
        for method in classes.methods(cls):
            if is_validator(method):
                self._work.escape(held)
            elif getattr(method, "name", "").endswith(("post_init", "post_init__")):
                self.enter_method(method, None, record)
        self._work.follow(call, record)
        return True

    def _fills(self, call: ast.Call, held: Held) -> bool:
        """`items.append(value)` and the like."""
        layers = {"append": [ELEMENT], "add": [ELEMENT], "insert": [ELEMENT], "extend": [], "setdefault": [VALUE]}
        is_exit = self._work.goal == "exits" and exit_kind(dotted(call.func)) != "unknown"
        if is_exit or not isinstance(call.func, ast.Attribute) or call.func.attr not in layers:
            return False
        self._storing.put(call.func.value, held.inside(*layers[call.func.attr]))
        if call.func.attr == "setdefault":
            self._work.follow(call, held)
        return True
