"""A project whose names and descriptions try to be markup in every format."""

from tests.samples import STRING, closed

ATTACK = '<img src=x onerror="document.title=1"> \x1b[2J\n::error::100% | ` [a](http://b.invalid) ]]> \u202e\ud800 @all'


def write_hostile(workspace, folder="."):
    schema = closed(
        **{
            f"verdict {ATTACK}": {"type": "boolean", "description": ATTACK},
            "approve": {"type": "boolean"},
            "reason": STRING,
        }
    )
    schema["properties"][ATTACK] = {"type": "string", "pattern": "(?=<b>)"}
    workspace.write(f"{folder}/a,b: <i>.json", {"description": ATTACK, **schema})
