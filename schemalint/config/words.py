"""The `words` table."""

from schemalint.config.section import Section


class WordSettings(Section):
    pass
