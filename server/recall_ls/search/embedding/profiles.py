"""What sets one embedding model apart from another: its pooling, prefixes, languages and thresholds."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

Pooling = Literal["mean", "cls"]


class Profile(NamedTuple):
    pooling: Pooling | None = None
    query_prefix: str = ""
    passage_prefix: str = ""
    english_only: bool | None = None
    """None leaves it to the vocabulary: a model that knows no script but Latin is taken to know English only."""
    thresholds: Path | None = None
    """The gate's table as fitted for this model. Without one, the default model's is used."""


# ONNX conversions often lack the pooling file, but their config.json names the model that they were made from.
_FAMILIES = {
    r"sentence-transformers/paraphrase-multilingual-": Profile("mean", english_only=False),
    r"sentence-transformers/(all-|paraphrase-|multi-qa-.*-cos-)": Profile("mean", english_only=True),
    r"thenlper/gte-": Profile("mean"),
    r"intfloat/(multilingual-)?e5-(small|base|large)(-v2)?$": Profile("mean", "query: ", "passage: "),
    r"BAAI/bge-(small|base|large)-en": Profile("cls", "Represent this sentence for searching relevant passages: "),
    r"BAAI/bge-(small|base|large)-": Profile("cls"),
}


def profile_of(*names: str) -> Profile:
    """That of the first name that is of a known family."""
    return next((one for name in names for family, one in _FAMILIES.items() if re.match(family, name)), Profile())
