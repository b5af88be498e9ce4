"""Runs the embedding model: a text in, one vector for the whole and one for each token out."""

import hashlib
import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache, partial
from itertools import combinations
from typing import NamedTuple
from weakref import proxy

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from recall_ls.search.arrays import unit
from recall_ls.search.embedding.files import DamagedModelError, ModelError, ModelFiles, first_line
from recall_ls.search.embedding.packing import Embedding
from recall_ls.search.lexical.languages import ENGLISH
from recall_ls.search.lexical.terms import normalized

_MOST_TOKENS = 256
_MOST_CHARACTERS = 8 * _MOST_TOKENS
_TOKENS_OF_A_KNOWN_SCRIPT = 600
"""English vocabularies hold a few hundred stray Han characters; multilingual ones hold thousands of each script."""
_INPUTS = {"input_ids", "attention_mask", "token_type_ids"}
_CAMEL_CASE = re.compile(r"\b[a-z]{2,}(?:[A-Z][a-z]+)+\b")
_HUMP = re.compile(r"(?=[A-Z])")
_UNRELATED = (
    "The harbour freezes over in winter.",
    "Sort the list before you print it",
    "Her uncle repairs old violins",
    "quarterly sales figures",
    "Why do bees dance?",
)


class Baseline(NamedTuple):
    """How alike the model finds unrelated texts, and their closest tokens: near 0 for some models, 0.7 for others."""

    pooled: float
    tokens: float


class Model:
    """Safe to use from several threads."""

    def __init__(self, files: ModelFiles) -> None:
        self.profile = files.profile
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        path = files.tokenizer
        try:
            self.fingerprint = _fingerprint(files)
            tokenizer = Tokenizer.from_file(path)
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            path = files.weights
            self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise DamagedModelError(f"{path} cannot be loaded: {first_line(error)}") from error
        self.embed_query = lru_cache(32)(partial(Model.embed, proxy(self), query=True))
        """Entries and topics share one embedding of a query. Without the proxy, a cycle would keep the model loaded."""
        self._markers = self._tokenizer.encode("").ids
        self._inputs = [given.name for given in self._session.get_inputs()]
        outputs = [output.name for output in self._session.get_outputs() if len(output.shape) == 3]
        self._output = next((name for name in outputs if name != "logits"), None)
        if self._output is None or not _INPUTS.issuperset(self._inputs):
            raise ModelError(f"{files.weights} is not a text embedding model: it gives no token vectors for a text")
        samples = [embedding for embedding in map(self.embed, _UNRELATED) if embedding]
        if len(samples) < len(_UNRELATED) or len(samples[0].pooled) % 2:
            raise ModelError(f"{files.weights} does not give usable vectors for English text")
        self.width = len(samples[0].pooled)
        self.baseline = _baseline(samples)

    def embed(self, text: str, *, query: bool = False) -> Embedding | None:
        """None if the text has nothing that the model can read.

        One text a run: a quantised model scales by the whole batch, so batching would make a text's vector depend on
        its company.
        """
        readable = self.readable(text[:_MOST_CHARACTERS])
        if not any(map(str.isalnum, readable)):
            return None
        readable = _CAMEL_CASE.sub(lambda name: _HUMP.sub(" ", name[0]), readable).replace("_", " ")
        prefix = self.profile.query_prefix if query else self.profile.passage_prefix
        ids = np.array([self._tokenizer.encode(prefix + readable, encode_special_tokens=True).ids], np.int64)
        words = ~np.isin(ids[0], self._markers)
        words[: len(self._tokenizer.encode(prefix.strip()).ids) - 1 if prefix else 0] = False
        if not words.any():
            return None
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        try:
            states = self._session.run([self._output], {name: given[name] for name in self._inputs})[0][0]
        except Exception as error:
            raise ModelError(f"the model does not run: {first_line(error)}") from error
        states = states.astype(np.float32)
        pooled = states.mean(0) if self.profile.pooling == "mean" else states[0]
        return Embedding(unit(pooled), states[words], ids[0][words].astype(np.int32))

    def readable(self, text: str) -> str:
        """The text without the scripts that the model does not know: it finds any two texts in them alike."""
        if text.isascii():
            return text
        plain = normalized(text)
        return "".join(char if char.isascii() or self._reads(char) else " " for char in plain)

    def knows_all_of(self, text: str) -> bool:
        return all(self._reads(char) for char in normalized(text) if char.isalpha())

    def knows_language(self, language: str | None) -> bool:
        """An English model finds any two German texts alike."""
        if language in (None, ENGLISH) or self.profile.english_only is not None:
            return language in (None, ENGLISH) or not self.profile.english_only
        return any(
            count >= _TOKENS_OF_A_KNOWN_SCRIPT for script, count in self._tokens_by_script.items() if script != "LATIN"
        )

    def _reads(self, char: str) -> bool:
        if not char.isalpha():
            return unicodedata.category(char) not in ("Cs", "So")
        if self.profile.english_only is False or (script := _script(char)) == "LATIN":
            return True
        return not self.profile.english_only and self._tokens_by_script[script] >= _TOKENS_OF_A_KNOWN_SCRIPT

    @cached_property
    def _tokens_by_script(self) -> Counter[str]:
        return Counter(_script(token[-1]) for token in self._tokenizer.get_vocab() if not token.isascii())


def _baseline(unrelated: list[Embedding]) -> Baseline:
    pairs = list(combinations(unrelated, 2))
    return Baseline(
        float(np.mean([one.pooled @ other.pooled for one, other in pairs])),
        float(np.mean([(unit(one.tokens) @ unit(other.tokens).T).max(1).mean() for one, other in pairs])),
    )


def _script(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0]


def _fingerprint(files: ModelFiles) -> str:
    """Changes when the model does. In the hub's cache, a file's real name is its content's hash."""
    profile = files.profile
    marks = [
        (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in (files.weights, files.tokenizer)
    ]
    return hashlib.sha256((repr((marks, profile.pooling)) + profile.passage_prefix).encode()).hexdigest()[:16]
