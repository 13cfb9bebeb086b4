"""The `diff` table."""

from schemalint.config.section import Section


class DiffSettings(Section):
    pass
