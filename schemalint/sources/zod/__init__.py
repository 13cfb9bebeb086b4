"""Zod schemas, read from TypeScript and JavaScript without running them."""

from schemalint.sources.zod.source import ZodSource

__all__ = ["ZodSource"]
