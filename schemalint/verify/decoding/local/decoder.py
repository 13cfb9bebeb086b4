"""The decoder for a local model, which loads it only when something must be decoded."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

from schemalint.config.verify import DEFAULT_MODEL, VerifySettings
from schemalint.extras import require_extra
from schemalint.verify.decoding.request import Completion, ModelInfo, Request

if TYPE_CHECKING:
    from schemalint.verify.decoding.local.engine import Engine

_PACKAGES = ("torch", "transformers", "xgrammar")


class LocalDecoder:
    def __init__(self, settings: VerifySettings, announce: Callable[[str], None]) -> None:
        require_extra("verify", _PACKAGES, "decoding on a local model")
        from schemalint.verify.decoding.local.locating import locate

        name = settings.model or DEFAULT_MODEL
        self._settings = settings
        self._announce = announce
        self._checkpoint = locate(name, settings.revision, announce)
        self.info = ModelInfo(name, self._checkpoint.revision)
        self.identity = repr(
            (self.info, settings.device, settings.dtype, settings.feed_forced, *map(version, _PACKAGES))
        )

    @cached_property
    def engine(self) -> "Engine":
        self._announce(f"Loading {self.info.name}")
        from schemalint.verify.decoding.local.loading import load_engine

        return load_engine(self._checkpoint.folder, self.info.name, self._settings)

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        return self.engine.decode(requests)
