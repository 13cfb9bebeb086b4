"""MCP tools, which clients call by name."""

from dataclasses import replace

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, SchemaDiff
from schemalint.schema import Schema


def mcp_names(schema: Schema) -> set[str]:
    """The names under which a schema is served as a tool. In a file of tools, a schema is named for its tool."""
    sends = (one for one in schema.sends if "mcp" in (one.route.via, one.route.method) or "an MCP tool" in one.reason)
    return {send.tool or schema.short_name for send in sends}


def with_lost_names(diff: SchemaDiff) -> SchemaDiff:
    """A tool that is renamed, or no longer served, has the same schema as before."""
    if diff.old is None or diff.new is None:
        return diff
    before, after = mcp_names(diff.old), mcp_names(diff.new)
    successor, changes = min(after - before, default=None), []
    for name in sorted(before - after):
        message = f"the MCP tool `{name}` is " + (f"now called `{successor}`" if successor else "no longer served")
        place = diff.new.locate("")
        changes.append(
            Change(Kind.TOOL_NAME_LOST, "", message, ("readers", "stored"), "new", "", place, name, successor)
        )
    return replace(diff, changes=(*changes, *diff.changes))
