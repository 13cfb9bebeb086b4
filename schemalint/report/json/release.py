"""`release --format json`."""

from typing import Any

from schemalint.diff.releases.release import ReleaseResult


def document(result: ReleaseResult) -> dict[str, Any]:
    return {
        "base": result.base or None,
        "dry_run": result.dry_run,
        "versions": [
            {
                "action": record.action,
                "contract": record.contract,
                "version": str(record.version),
                "bump": record.bump,
                "schema": result.tree.display(record.source),
                "path": result.tree.display(record.path),
            }
            for record in result.records
        ],
    }
