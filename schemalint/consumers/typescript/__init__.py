"""What TypeScript and JavaScript code does with the outputs of a Zod schema."""

from schemalint.consumers.typescript.origins import trace

__all__ = ["trace"]
