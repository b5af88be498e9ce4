from contextlib import ExitStack, closing

import pytest

from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from recall_ls.search.engine import Engine
from tests.search.support import Listener


@pytest.fixture(scope="session")
def hybrid(tmp_path_factory):
    """An engine with the real model, which this downloads if need be."""
    listener = Listener()
    with closing(Engine(None, tmp_path_factory.mktemp("cache"), listener, wait=True)) as engine:
        assert engine.search([], "ready", 1).mode == "hybrid", listener.notices
        yield engine


@pytest.fixture(scope="session")
def keyword(tmp_path_factory):
    return Engine("off", tmp_path_factory.mktemp("cache"), Listener(), wait=True)


@pytest.fixture(params=["keyword", "hybrid"])
def engine(request):
    """For what must hold in both modes."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def model_folder(hybrid):
    return on_disk(DEFAULT_MODEL).tokenizer.parent


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture
def start(tmp_path, listener):
    """Makes engines that share one cache and one listener, as processes of one user would."""
    with ExitStack() as engines:
        yield lambda model=None, wait=True, **options: engines.enter_context(
            closing(Engine(model and str(model), tmp_path / "cache", listener, wait=wait, **options))
        )
