"""Messages that name a command. Each front end has its own name for that, and may offer to run it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

from recall_ls.core.text.wording import in_shell


@dataclass(frozen=True)
class Remedy:
    """What the user can do about a fault."""

    command: str
    """As on the command line, with its flags. It may be one flag alone."""
    arguments: tuple[str | PurePath, ...] = ()

    @property
    def words(self) -> str:
        return " ".join(in_shell(one) if isinstance(one, PurePath) else one for one in self.arguments)

    def __str__(self) -> str:
        program = "" if self.command.startswith("-") else "recall"
        return f"`{' '.join(filter(None, [program, self.command, self.words]))}`"


class EditorRemedy(Remedy):
    """One that only an editor can carry out, such as `save`. It is offered beside a message, and not named in it."""

    def __str__(self) -> str:
        return ""


class Advice(str):
    """A message with remedies in it. As a string, it names them as the command line does."""

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *parts: str | Remedy) -> Self:
        advice = super().__new__(cls, "".join(map(str, parts)))
        advice.parts = tuple(inner for part in parts for inner in _parts(part))
        return advice

    def __str__(self) -> str:
        """So that an error gives back the advice that it was raised with."""
        return self


def joined(messages: Iterable[str], separator: str = " ") -> Advice:
    """Those that are not empty."""
    return Advice(*[part for message in messages if message for part in (separator, message)][1:])


def remedies_in(message: str) -> list[Remedy]:
    return list(dict.fromkeys(part for part in _parts(message) if isinstance(part, Remedy)))


def spelled(message: str, name: Callable[[Remedy], str]) -> str:
    """With a front end's names for its remedies."""
    return "".join(name(part) if isinstance(part, Remedy) else part for part in _parts(message))


def _parts(message: str | Remedy) -> tuple[str | Remedy, ...]:
    return message.parts if isinstance(message, Advice) else (message,)
