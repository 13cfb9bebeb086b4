"""Decide between the links that say the same thing, once all of them are known."""

from collections.abc import Callable, Iterable

from schemalint.calls.python.links import Link
from schemalint.records import replace

_FUNCTIONS = ("FunctionDef", "AsyncFunctionDef")


def standing(links: list[Link], ends: Callable[[Link], Iterable[Link]]) -> list[Link]:
    """A function is a schema only as a tool, and what a call sends counts before what merely suggests as much."""
    links = [link if _takes_functions(link, ends) else _without_functions(link) for link in links]
    weak = {link.key for link in links if link.outputs and all(end.unsent for end in ends(link))}
    sent = {output.anchor for link in links if link.key not in weak for output, _ in link.outputs}
    shaped = [link for link in links if link.outputs and link.unsent != "shown"]
    calls = {link.call for link in shaped}
    requests = {end.request for link in shaped for end in ends(link)}
    scopes = {(link.location.path, link.place.scope) for link in shaped if link.place and link.place.scope}

    def stands(link: Link) -> bool:
        if link.unsent == "shown" and link.untraced and link.place:
            return link.request not in requests and (link.location.path, link.place.scope) not in scopes
        if link.unsent == "shown":
            return link.call not in calls
        return link.key not in weak or not sent.issuperset(output.anchor for output, _ in link.outputs)

    # A class from elsewhere that parses a reply is no unresolved call.
    guessed = (link for link in links if link.untraced and all(end.unsent == "parsed" for end in ends(link)))
    quiet = {link.key: replace(link, untraced=None) for link in guessed}
    return [quiet.get(link.key, link) for link in links if stands(link)]


def _takes_functions(link: Link, ends: Callable[[Link], Iterable[Link]]) -> bool:
    if not any(output.anchor.kind in _FUNCTIONS for output, _ in link.outputs):
        return True
    return any(route.mode == "tool" for end in ends(link) for route in end.routes)


def _without_functions(link: Link) -> Link:
    return replace(link, outputs=tuple(one for one in link.outputs if one[0].anchor.kind not in _FUNCTIONS))
