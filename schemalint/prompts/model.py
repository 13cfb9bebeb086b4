"""A call's messages, as far as the source gives them away."""

from dataclasses import dataclass

from schemalint.schema import Location


@dataclass(frozen=True)
class Piece:
    """A run of known text, or a hole, whose `text` is then its name. `location` is where either is written."""

    text: str
    location: Location
    is_hole: bool = False


@dataclass(frozen=True)
class Message:
    role: str
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(f"{{{piece.text}}}" if piece.is_hole else piece.text for piece in self.pieces)


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]

    @property
    def holes(self) -> list[Piece]:
        return [piece for message in self.messages for piece in message.pieces if piece.is_hole]

    @property
    def has_text(self) -> bool:
        """False for a prompt that is all holes."""
        return any(piece.text.strip() for message in self.messages for piece in message.pieces if not piece.is_hole)
