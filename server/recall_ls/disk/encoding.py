"""The encodings that memory files come in. Decoding and encoding again gives the same bytes."""

import codecs

from recall_ls.core.text.lines import count_line_ends

UTF_8 = "utf-8"

_BOMS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}


class Undecodable(Exception):
    """The message is a clause about the file."""


def encoding_of(data: bytes) -> str:
    return next((name for name, bom in _BOMS.items() if data.startswith(bom)), UTF_8)


def decode(data: bytes) -> tuple[str, str]:
    """The text without its BOM, and the encoding."""
    encoding = encoding_of(data)
    codec, body = encoding.removesuffix("-sig"), data[len(_BOMS.get(encoding, b"")) :]
    try:
        text = body.decode(codec)
    except UnicodeDecodeError as error:
        line = count_line_ends(body[: error.start].decode(codec)) + 1
        cause = f"byte 0x{body[error.start]:02x} on line {line}"
        raise Undecodable(f"is not valid {codec[:6].upper()} ({cause}); save it as UTF-8") from None
    if "\0" in text:
        raise Undecodable("holds NUL bytes, as UTF-32 and UTF-16 with no BOM do; save it as UTF-8")
    return text, encoding


def encode(text: str, encoding: str) -> bytes:
    return _BOMS.get(encoding, b"") + text.encode(encoding.removesuffix("-sig"))
