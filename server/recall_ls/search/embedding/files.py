"""Finds a model's files on disk, and how it pools. Imports nothing heavy, and never touches the network."""

import json
import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
MULTILINGUAL_MEGABYTES = 124
"""The whole download: its weights and its tokenizer."""
REVISIONS = {
    DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "835ad14087e140460703cf0fae09f97d469d65c2",
}
"""The commit of each model that we choose, so that a change upstream cannot alter what runs."""
SHORT_NAMES = {"default": DEFAULT_MODEL, "multilingual": MULTILINGUAL_MODEL}

TOKENIZER = "tokenizer.json"
THRESHOLDS = "recall-gate.json"
DESCRIPTIONS = ("config.json", "modules.json", "1_Pooling/config.json")
PLAIN_WEIGHTS = "onnx/model.onnx"
WEIGHTS = tuple(
    folder + file
    for folder in ("onnx/", "")
    for file in ("model_quantized.onnx", "model_quint8_avx2.onnx", "model.onnx")
)
"""In order of preference."""

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
Pooling = Literal["mean", "cls"]
_POOLINGS: dict[str, Pooling] = {"mean": "mean", "mean_tokens": "mean", "cls": "cls", "cls_token": "cls"}


class ModelError(Exception):
    """The model cannot be used. The message is one line for the user."""


class DamagedModelError(ModelError):
    """A file is not what it should be, so downloading it again may help."""


class Profile(NamedTuple):
    """What sets one embedding model apart from another."""

    pooling: Pooling | None = None
    query_prefix: str = ""
    passage_prefix: str = ""
    english_only: bool | None = None
    """None leaves it to the vocabulary: a model that knows no script but Latin is taken to know English only."""
    thresholds: Path | None = None
    """The gate's table as fitted for this model. Without one, the default model's is used."""


# ONNX conversions often lack the pooling file, but their config.json names the model that they were made from.
_FAMILIES = {
    rf"{MULTILINGUAL_MODEL}$": Profile(
        "cls", english_only=False, thresholds=Path(__file__).parents[1] / "ranking" / "gate-multilingual.json"
    ),
    r"sentence-transformers/paraphrase-multilingual-": Profile("mean", english_only=False),
    r"sentence-transformers/(all-|paraphrase-|multi-qa-.*-cos-)": Profile("mean", english_only=True),
    r"thenlper/gte-": Profile("mean"),
    r"intfloat/(multilingual-)?e5-(small|base|large)(-v2)?$": Profile("mean", "query: ", "passage: "),
    r"BAAI/bge-(small|base|large)-en": Profile("cls", "Represent this sentence for searching relevant passages: "),
    r"BAAI/bge-(small|base|large)-": Profile("cls"),
}
_SHAPES = {
    MULTILINGUAL_MODEL: {"model_type": "modernbert", "vocab_size": 180_000, "hidden_size": 384, "num_hidden_layers": 12}
}
"""What tells a model whose config.json names no original."""


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path
    profile: Profile


def is_hub_name(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name)) and not os.path.exists(name)  # noqa: PTH110 (Path.exists can raise)


def hub_cache() -> Path:
    """huggingface_hub's cache folder, by its documented rules: importing it would cost every recall 0.1 s."""
    variables = os.environ
    home = variables.get("HF_HOME") or f"{variables.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    cache = variables.get("HF_HUB_CACHE") or variables.get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    folder = os.path.expanduser(os.path.expandvars(cache))  # noqa: PTH111 (Path.expanduser can raise)
    if folder.startswith("~"):
        raise ModelError("there is no home folder to keep the model in. Set HF_HOME to a folder for it")
    return Path(folder)


def on_disk(name: str) -> ModelFiles | None:
    """None for a model of the hub that is not, or not wholly, downloaded."""
    if not is_hub_name(name):
        return in_folder(Path(os.path.expanduser(name)))  # noqa: PTH111 (Path.expanduser can raise)
    repository = hub_cache() / f"models--{name.replace('/', '--')}"
    try:
        revision = REVISIONS.get(name) or (repository / "refs" / "main").read_text("ascii").strip()
        return in_folder(repository / "snapshots" / revision, name)
    except (OSError, ValueError, ModelError):
        return None


def in_folder(folder: Path, name: str = "") -> ModelFiles:
    try:
        if not folder.is_dir():
            raise ModelError(f"{folder} is neither a folder nor a model's name, such as {DEFAULT_MODEL}")
        weights = next((folder / file for file in WEIGHTS if (folder / file).is_file()), None)
        if weights is None or not (folder / TOKENIZER).is_file():
            raise ModelError(f"{folder} holds no model: it needs {TOKENIZER} and {PLAIN_WEIGHTS}")
    except OSError as error:
        raise ModelError(f"{folder} cannot be read: {error.strerror}") from error
    return ModelFiles(folder / TOKENIZER, weights, read_profile(folder, name))


def read_profile(folder: Path, name: str) -> Profile:
    """A model whose pooling is unknown is refused, since a wrong guess would rank badly without a sign."""
    config, modules, pooling = (_read_json(folder / file) for file in DESCRIPTIONS)
    for module in modules if isinstance(modules, list) else ():
        kind = str(module.get("type") if isinstance(module, dict) else module).rpartition(".")[2]
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise ModelError(f"the model has a {kind} layer, which is not supported")
    config = config if isinstance(config, dict) else {}
    shaped = (one for one, shape in _SHAPES.items() if shape.items() <= config.items())
    names = name, str(config.get("_name_or_path")), *shaped
    known = (profile for one in names for family, profile in _FAMILIES.items() if re.match(family, one))
    profile = next(known, Profile())
    if isinstance(pooling, dict):
        modes = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if on is True and "_mode_" in key]
        mode = str(pooling.get("pooling_mode") or " and ".join(modes))
        if mode not in _POOLINGS:
            raise ModelError(f"the model's pooling is {mode or 'not set'}, and only mean and CLS pooling are supported")
        profile = profile._replace(pooling=_POOLINGS[mode])
    if profile.pooling is None:
        raise ModelError(f"the model does not say which pooling it was trained with: it needs a {DESCRIPTIONS[2]}")
    return profile._replace(thresholds=folder / THRESHOLDS) if (folder / THRESHOLDS).is_file() else profile


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError, RecursionError) as error:
        raise DamagedModelError(f"{path} cannot be read: {error}") from error


def first_line(error: BaseException | str) -> str:
    """Libraries explain at length; a notice has room for one line."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
