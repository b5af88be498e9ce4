"""A hub on the loopback address that serves the small model under any name, in place of one that is large."""

import os
from contextlib import closing, contextmanager

from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from recall_ls.search.engine import Engine
from tests.search.support import Hub, Listener


class _Files(dict):
    def get(self, name):
        return self.weights if name.endswith(".onnx") else super().get(name)


@contextmanager
def stand_in_hub(monkeypatch, folder):
    """The processes that start meanwhile use it, and an empty cache of models in `folder`."""
    if on_disk(DEFAULT_MODEL) is None:
        with closing(Engine(None, folder / "cache", Listener(), wait=True)) as engine:
            engine.search([], "download", 1)
    small = on_disk(DEFAULT_MODEL)
    files = _Files({name: small.tokenizer.with_name(name).read_bytes() for name in ("config.json", "tokenizer.json")})
    files.weights = small.weights.read_bytes()
    with closing(Hub(files)) as hub:
        for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING"))]:
            monkeypatch.delenv(name)
        for name, value in {"HF_ENDPOINT": hub.url, "HF_HOME": str(folder / "hub"), "no_proxy": "127.0.0.1"}.items():
            monkeypatch.setenv(name, value)
        yield hub
