"""Runs the embedding model: a text in, one vector for the whole and one for each token out."""

import ctypes
import hashlib
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, TypeVar
from weakref import proxy

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from recall_ls.search.arrays import Flags, unit
from recall_ls.search.embedding.files import DamagedModelError, ModelError, ModelFiles, first_line
from recall_ls.search.embedding.packing import Embedding
from recall_ls.search.lexical.languages import ENGLISH
from recall_ls.search.lexical.query import clauses
from recall_ls.search.lexical.terms import normalized

_T = TypeVar("_T")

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
        # Neither library holds the interpreter's lock while it loads, and they take about as long.
        with ThreadPoolExecutor(1) as pool:
            tokenizer = pool.submit(_loaded, _tokenizer, files.tokenizer)
            self._session, self._tokenizer = _loaded(_session, files.weights), tokenizer.result()
        _return_freed_memory()
        self.fingerprint = _loaded(lambda _: _fingerprint(files), files.weights)
        self.embed_query = lru_cache(32)(partial(Model.embed, proxy(self), query=True))
        """Entries and topics share one embedding of a query. Without the proxy, a cycle would keep the model loaded."""
        self.embed_clauses = lru_cache(32)(partial(Model._embed_clauses, proxy(self)))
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
        return next(iter(self._run([text], query)), None)

    def _embed_clauses(self, text: str) -> list[Embedding]:
        """In one run, which takes half the time. Their company is always the same."""
        parts = clauses(text)
        try:
            return self._run(parts, True)
        except ModelError:  # Some exports take one text only.
            return [one for part in parts for one in self._run([part], True)]

    def _run(self, texts: list[str], query: bool) -> list[Embedding]:
        """Leaves out those that the model cannot read."""
        encoded = list(filter(None, (self._encoded(text, query) for text in texts)))
        if not encoded:
            return []
        batch = np.zeros((len(encoded), max(len(ids) for ids, _ in encoded)), np.int64)
        mask = np.zeros_like(batch)
        for row, (ids, _) in enumerate(encoded):
            batch[row, : len(ids)], mask[row, : len(ids)] = ids, 1
        given = {"input_ids": batch, "attention_mask": mask, "token_type_ids": np.zeros_like(batch)}
        try:
            outputs = self._session.run([self._output], {name: given[name] for name in self._inputs})[0]
        except Exception as error:
            raise ModelError(f"the model does not run: {first_line(error)}") from error
        embeddings = []
        for (ids, words), output in zip(encoded, outputs, strict=True):
            states = output[: len(ids)].astype(np.float32)
            pooled = states.mean(0) if self.profile.pooling == "mean" else states[0]
            embeddings.append(Embedding(unit(pooled), states[words], ids[words]))
        return embeddings

    def _encoded(self, text: str, query: bool) -> tuple[NDArray[np.int32], Flags] | None:
        """The token IDs, and which of them are the text's own."""
        readable = self.readable(text[:_MOST_CHARACTERS])
        if not any(map(str.isalnum, readable)):
            return None
        readable = _CAMEL_CASE.sub(lambda name: _HUMP.sub(" ", name[0]), readable).replace("_", " ")
        prefix = self.profile.query_prefix if query else self.profile.passage_prefix
        ids = np.array(self._tokenizer.encode(prefix + readable, encode_special_tokens=True).ids, np.int32)
        words = (ids[:, None] != self._markers).all(1)
        words[: len(self._tokenizer.encode(prefix.strip()).ids) - 1 if prefix else 0] = False
        return (ids, words) if words.any() else None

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


def _loaded(load: Callable[[Path], _T], path: Path) -> _T:
    try:
        return load(path)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise DamagedModelError(f"{path} cannot be loaded: {first_line(error)}") from error


def _tokenizer(path: Path) -> CompiledTokenizer:
    tokenizer = Tokenizer.from_file(path)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
    return tokenizer.compile()


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _return_freed_memory() -> None:
    """glibc would keep what loading has freed, which is a third of all for a large vocabulary."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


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
