"""How long a text is, in the units that budgets are set in."""

from recall_ls.core.text.lazy import lazy

TOPIC_TOKENS = 1000
"""The most of one topic's body that topic recall prints."""

CJK = (
    "\u1100-\u11ff\u3005\u3007\u3040-\u30ff\u3130-\u318f\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
"""Han, kana and Hangul, as the inside of a character class."""

_CJK_RUN = lazy(f"[{CJK}]+")
_CJK_RUN_AND_PUNCTUATION = lazy(f"[{CJK}\u3001\u3002\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f]+")


def tokens(text: str) -> int:
    """A language model's tokens, roughly: four characters each, and one for a CJK character."""
    dense = _count_cjk(text)
    return dense + (len(text) - dense + 3) // 4


def words(text: str) -> int:
    """Words between white space; two CJK characters are one."""
    dense = _count_cjk(text)
    spaced = _CJK_RUN_AND_PUNCTUATION.sub(" ", text) if dense else text
    return len(spaced.split()) + (dense + 1) // 2


def utf16_units(text: str) -> int:
    """The length that JavaScript gives a string."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def _count_cjk(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _CJK_RUN.findall(text)))
