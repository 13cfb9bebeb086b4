"""The `verify` table."""

from schemalint.config.section import Section


class VerifySettings(Section):
    pass
