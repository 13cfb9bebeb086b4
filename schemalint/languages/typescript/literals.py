"""Numbers, strings and the operators and built-in functions that people use to put constants together."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce

from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import (
    MAX_LENGTH,
    UNDEFINED,
    Array,
    Choice,
    Constant,
    Function,
    Lazy,
    Opaque,
    Pattern,
    Record,
    SchemaValue,
    Value,
    as_text,
    constant,
    spread_of,
)

# The longest list that a loop is followed through.
MAX_TURNS = 200
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": math.pow,
}


def _numeric(site: Syntax, compute: Callable[[], float]) -> Value:
    try:
        result = float(compute())
    except (ArithmeticError, ValueError):
        return Opaque(site)
    if not math.isfinite(result):
        return Opaque(site)
    return Constant(int(result) if result.is_integer() and abs(result) < 1e21 else result)


def number(site: Syntax) -> Value:
    digits = site.text.replace("_", "").lower()
    return _numeric(site, lambda: int(digits, 0) if digits.startswith(("0x", "0o", "0b")) else float(digits))


def concatenated(site: Syntax, pieces: Sequence[Lazy]) -> Value:
    texts = [as_text(piece.value) for piece in pieces]
    sketches = [piece.value.sketch if isinstance(piece.value, Opaque) else None for piece in pieces]
    shown = [
        text if text is not None else sketch or f"${{{piece.site.canonical}}}"
        for piece, text, sketch in zip(pieces, texts, sketches, strict=True)
    ]
    if sum(map(len, shown)) > MAX_LENGTH:
        return Opaque(site)
    return Opaque(site, sketch="".join(shown)) if None in texts else Constant("".join(shown))


def truth(value: Value) -> bool | None:
    if value is UNDEFINED:
        return False
    if isinstance(value, Constant):
        return bool(value.value)
    return True if isinstance(value, Array | Record | Function | SchemaValue) else None


def unary(site: Syntax, sign: str, operand: Value) -> Value:
    known = constant(operand)
    if sign in ("-", "+") and isinstance(known, int | float):
        return Constant(-known if sign == "-" else known)
    return Constant(not truth(operand)) if sign == "!" and truth(operand) is not None else Opaque(site)


def _is_text(value: Value) -> bool:
    return isinstance(constant(value), str) or (isinstance(value, Opaque) and value.sketch is not None)


def binary(site: Syntax, sign: str, left: Lazy, right: Lazy) -> Value:
    if sign in ("??", "||", "&&"):
        return _logical(site, sign, left, right)
    first, second = constant(left.value), constant(right.value)
    if sign in _ARITHMETIC and isinstance(first, int | float) and isinstance(second, int | float):
        return _numeric(site, lambda: _ARITHMETIC[sign](first, second))
    if sign == "+" and (_is_text(left.value) or _is_text(right.value)):
        return concatenated(site, [left, right])
    return Opaque(site)


def _logical(site: Syntax, sign: str, left: Lazy, right: Lazy) -> Value:
    known = truth(left.value)
    if known is None:
        return Choice.of(site, [UNDEFINED if sign == "&&" else left.value, right.value])
    if sign == "??":
        known = left.value is not UNDEFINED and as_text(left.value) != "null"
    return right.value if known == (sign == "&&") else left.value


def _entries(record: Record, pick: Callable[[Lazy, Lazy], Lazy]) -> Array:
    return Array([pick(Lazy.of(entry.site, Constant(key)), entry) for key, entry in record.entries.items()])


def global_function(name: str, arguments: Sequence[Lazy], site: Syntax) -> Value | None:
    """The result of one of JavaScript's own functions, where it is known."""
    first = arguments[0].value if arguments else UNDEFINED
    match name, first:
        case "Object.freeze" | "structuredClone", _:
            return first
        case "JSON.parse", Opaque(inputs=[original]) if first.site.text.startswith("JSON.stringify("):
            return original.value
        case "Object.assign", Record():
            return reduce(Record.overlaid, (spread_of(each.value, each.site) for each in arguments[1:]), first)
        case "RegExp", Constant(str(source)):
            return Pattern(source.replace("\\/", "/").replace("/", "\\/"))
        case "Object.keys", Record(gaps=()):
            return _entries(first, lambda key, _: key)
        case "Object.values", Record(gaps=()):
            return Array(list(first.entries.values()), first.site)
        case "Object.entries", Record(gaps=()):
            return _entries(first, lambda key, entry: Lazy.of(entry.site, Array([key, entry])))
        case "Object.fromEntries", Array(pairs):
            keyed = {as_text(pair.value.member("0", site)): pair for pair in pairs}
            if None not in keyed:
                return Record({str(key): Lazy.of(p.site, p.value.member("1", site)) for key, p in keyed.items()})
    return None


def method(receiver: Value, name: str, arguments: Sequence[Lazy], site: Syntax) -> Value | None:
    """The result of a method of strings or arrays, where it is known."""
    match receiver, name, arguments:
        case Constant(str(text)), "trim", []:
            return Constant(text.strip())
        case Opaque(sketch=str(sketch)), "trim", []:
            return Opaque(site, sketch=sketch.strip())
        case Array(items), "join", _:
            glue = arguments[0] if arguments else Lazy.of(site, Constant(","))
            return concatenated(site, [piece for item in items for piece in (glue, item)][1:])
        case Array(items), "map", [callback]:
            indexed = [(item, Lazy.of(site, Constant(index))) for index, item in enumerate(items)]
            return Array([Lazy.of(pair[0].site, callback.value.call(pair, site)) for pair in indexed])
        case Array(items), "reduce", [callback, initial] if len(items) <= MAX_TURNS:
            total = initial.value
            for item in items:
                total = callback.value.call([Lazy.of(site, total), item], site)
            return total
        case Function(), "bind", [_]:
            return receiver
    return None
