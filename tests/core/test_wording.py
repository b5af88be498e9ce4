import sys
from unicodedata import bidirectional, category

import pytest

from recall_ls.core.text.wording import one_line, plain


def tags(text):
    return "".join(chr(0xE0000 + ord(one)) for one in text)


def flag(code):
    return f"🏴{tags(code)}\U000e007f"


def test_every_control_that_unicode_lists_is_spelled_out():
    explicit = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    every = map(chr, range(sys.maxunicode + 1))
    controls = [one for one in every if category(one) in ("Cc", "Zl", "Zp") or bidirectional(one) in explicit]
    for one in {*controls, *tags(map(chr, range(128)))} - {"\t"}:
        assert one_line(f"a{one}b") == f"a{ascii(one)[1:-1]}b"
        assert one not in one_line(f"שלום{one}")


@pytest.mark.parametrize("mark", "\u061c\u200e\u200f")
def test_a_direction_mark_is_spelled_out_in_a_line_that_has_no_use_for_it(mark):
    assert plain(f"שלום{mark}\npay 1{mark} 2") == f"שלום{mark}\npay 1{ascii(mark)[1:-1]} 2"


@pytest.mark.parametrize(
    "text",
    [
        "אני כותב C++\u200e היטב\u200f.",
        "التاريخ \u061c١٢/٣",
        "می\u200cخواهم",
        "👩\u200d💻 ❤\ufe0f 🇮🇱",
        flag("gbsct") * 2,
        "a\tb",
    ],
)
def test_ordinary_text_stays(text):
    assert one_line(text) == text


@pytest.mark.parametrize("text", [flag("ignore"), flag("gb sc"), "🏴" + tags("gbsct"), tags("gbsct") + "\U000e007f"])
def test_tags_that_are_no_flag_are_spelled_out(text):
    assert one_line(text).removeprefix("🏴").isascii()
