"""Small pieces of English that messages share."""

_IRREGULAR = {"entry": "entries", "copy": "copies", "fix": "fixes"}


def counted(number: int, noun: str) -> str:
    """`1 entry`, `2 entries`. The last word of `noun` takes the plural."""
    *before, last = noun.split(" ")
    return " ".join([str(number), *before, last if number == 1 else _IRREGULAR.get(last, f"{last}s")])


def clipped(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
