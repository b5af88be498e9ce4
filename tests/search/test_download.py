"""The real hub client against a hub of our own. Each run is a process, since the client reads its address once."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from recall_ls.search.embedding.files import DEFAULT_MODEL, MULTILINGUAL_MODEL, REVISIONS
from tests.search.support import Hub

WEIGHTS = "onnx/model_quantized.onnx"
RECALL = """if True:
    import json, pathlib, sys, time
    from recall_ls.search.embedding import download, opening
    from recall_ls.search.engine import Engine
    from tests.search.support import FACTS, Listener
    download.ANSWER_TIMEOUT = float(sys.argv[2])
    listener = Listener()
    opening._DELAY_SECONDS = 0
    engine = Engine(sys.argv[4], pathlib.Path(sys.argv[1]), listener, wait=sys.argv[3] == "True")
    before, models = engine.status().state, [engine.status().name]
    matches, mode, _ = engine.search([FACTS], "redis", 1)
    while engine.status().state == "loading":
        time.sleep(0.05)
    if mode == "keyword" and engine.status().state == "ready":
        matches, mode, _ = engine.search([FACTS], "redis", 1)
    while sys.argv[5] not in str([engine.status(), listener.notices]):
        assert engine.search([FACTS], "redis", 1).matches
        time.sleep(0.05)
    models.append(engine.status().name)
    steps = [step[1:] for step in listener.steps if step[0].startswith("Downloading")]
    answer = dict(before=before, hits=len(matches), mode=mode, notices=listener.notices, steps=steps, models=models)
    print(json.dumps(answer))
"""


@pytest.fixture
def hub(model_folder):
    files = {name: (model_folder / name).read_bytes() for name in ("config.json", "tokenizer.json", WEIGHTS)}
    with closing(Hub(files)) as hub:
        yield hub


@pytest.fixture
def recall(hub, tmp_path, pytestconfig):
    def run(timeout=60, wait=True, model="acme/small", until="", **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hub"), "no_proxy": "127.0.0.1", **variables}
        command = [sys.executable, "-c", RECALL, str(tmp_path / "cache"), str(timeout), str(wait), model, until]
        options = {"env": environment, "cwd": pytestconfig.rootpath, "timeout": 300}
        ended = subprocess.run(command, capture_output=True, text=True, **options)
        assert (ended.returncode, ended.stderr) == (0, "")
        answer = json.loads(ended.stdout)
        assert answer["hits"] == 1
        assert not answer["steps"] or answer["steps"][-1][0] == answer["steps"][-1][1]
        return answer

    return run


def why_keywords(answer):
    assert answer["mode"] == "keyword"
    [reason] = [notice for notice in answer["notices"] if not notice.startswith("Downloading")]
    assert reason.startswith("Recall is by keywords only: ")
    assert "\n" not in reason
    return reason


def test_the_model_is_announced_and_downloaded_once(recall, hub):
    first = recall()
    assert (first["before"], first["mode"]) == ("not-downloaded", "hybrid")
    [notice] = first["notices"]
    assert "acme/small (23 MB)" in notice
    assert first["steps"][0][0] < first["steps"][0][1] == len(hub.files[WEIGHTS])
    hub.requests.clear()
    assert recall() == first | {"before": "downloaded", "notices": [], "steps": []}
    assert hub.requests == []


def test_a_download_asks_only_for_the_files_and_tells_nothing_of_the_user(recall, hub, tmp_path, home):
    assert recall(HF_TOKEN="hf_mine", AI_AGENT="some-assistant")["mode"] == "hybrid"
    assert all(path.startswith("/acme/small/resolve/") for path in hub.requests)
    [agent] = {headers["User-Agent"] for headers in hub.headers}
    assert re.fullmatch(r"unknown/None; hf_hub/\S+; python/\S+", agent)
    assert not any("hf_mine" in str(headers) for headers in hub.headers)
    assert [path.name for path in (tmp_path / "hub").iterdir()] == ["hub"]
    assert list(home.iterdir()) == []


@pytest.mark.slow
def test_a_private_model_is_fetched_with_the_users_token(recall, hub):
    hub.fault = "private"
    assert "no access" in why_keywords(recall())
    assert recall(HF_TOKEN="hf_mine")["mode"] == "hybrid"


@pytest.fixture
def small_on_disk(model_folder, tmp_path):
    repository = tmp_path / "hub/hub" / f"models--{DEFAULT_MODEL.replace('/', '--')}"
    shutil.copytree(model_folder, repository / "snapshots" / REVISIONS[DEFAULT_MODEL])


def test_the_multilingual_model_is_its_makers_quantised_file_at_one_revision(recall, hub, tmp_path):
    hub.files["onnx/model_quint8_avx2.onnx"], hub.files["onnx/model.onnx"] = hub.files.pop(WEIGHTS), b"much larger"
    hub.files["tokenizer.json"] += b" " * 24_000_000
    answer = recall(model=MULTILINGUAL_MODEL)
    assert (answer["mode"], answer["models"][1]) == ("hybrid", MULTILINGUAL_MODEL)
    assert f"{MULTILINGUAL_MODEL} (48 MB)" in answer["notices"][0]
    assert answer["steps"] == sorted(answer["steps"])
    assert all(f"/resolve/{REVISIONS[MULTILINGUAL_MODEL]}/" in path for path in hub.requests)
    assert [path.name for path in tmp_path.rglob("*.onnx")] == ["model_quint8_avx2.onnx"]


@pytest.mark.parametrize("wait", [True, False])
def test_the_small_model_stands_in_for_one_that_cannot_be_downloaded(recall, hub, small_on_disk, wait):
    hub.fault = "error"
    answer = recall(model=MULTILINGUAL_MODEL, wait=wait, until="HTTP 500")
    assert (answer["before"], answer["mode"], answer["models"]) == ("downloaded", "hybrid", [DEFAULT_MODEL] * 2)
    reasons = ["is not downloaded yet"] * (not wait) + ["could not be downloaded: HTTP 500"]
    assert answer["notices"] == [f"Recall uses the small model: {MULTILINGUAL_MODEL} {one}." for one in reasons]


def test_a_server_changes_to_the_multilingual_model_once_it_has_come(recall, small_on_disk, tmp_path):
    answer = recall(model=MULTILINGUAL_MODEL, wait=False, until=f"name='{MULTILINGUAL_MODEL}', state='ready'")
    assert answer["models"] == [DEFAULT_MODEL, MULTILINGUAL_MODEL]
    assert len(list(tmp_path.glob("cache/vectors/*.sqlite"))) == 2


@pytest.mark.slow
def test_without_either_model_the_reason_is_the_chosen_ones(recall, hub):
    hub.fault = "error"
    assert f"{MULTILINGUAL_MODEL} could not" in why_keywords(recall(model=MULTILINGUAL_MODEL))
    assert any(DEFAULT_MODEL in path for path in hub.requests)


def test_no_network(recall, hub):
    hub.close()
    assert "could not be downloaded" in why_keywords(recall())


def test_offline_mode(recall, hub):
    assert "HF_HUB_OFFLINE" in why_keywords(recall(HF_HUB_OFFLINE="1"))
    assert hub.requests == []


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "reason"), [("error", "HTTP 500"), ("missing", "no such model")])
def test_a_refusal_is_told_and_tried_again_next_time(recall, hub, fault, reason):
    hub.fault = fault
    assert reason in why_keywords(recall())
    hub.fault = ""
    assert recall()["mode"] == "hybrid"


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["silent", "cut"])
def test_a_stalled_download_is_given_up_and_left_alone_for_a_while(recall, hub, tmp_path, fault):
    hub.fault = fault
    assert "could not be downloaded" in why_keywords(recall(timeout=1, HF_HUB_ETAG_TIMEOUT="100000"))
    hub.fault = ""
    assert "next try in 10 min" in why_keywords(recall())
    os.utime(*(tmp_path / "cache").glob("download-failed-*"), (0, 0))
    assert recall()["mode"] == "hybrid"


@pytest.mark.slow
def test_a_server_tries_again_while_commands_do_not(recall, hub):
    hub.fault = "silent"
    why_keywords(recall(timeout=1))
    hub.fault = ""
    assert recall(wait=False)["mode"] == "hybrid"


@pytest.mark.slow
def test_a_model_that_cannot_be_used_is_refused_before_its_weights_are_fetched(recall, hub, tmp_path):
    hub.files["config.json"] = b"{}"
    assert "does not say which pooling" in why_keywords(recall())
    assert not list(tmp_path.rglob("*.onnx"))
    del hub.files[WEIGHTS]
    assert "no ONNX weights" in why_keywords(recall())


@pytest.mark.slow
def test_damaged_weights_are_downloaded_again(recall, hub, tmp_path):
    recall()
    next(tmp_path.rglob("*.onnx")).write_bytes(b"rotten")
    assert recall()["mode"] == "hybrid"


@pytest.mark.slow
def test_weights_that_arrive_damaged_are_not_fetched_on_every_run(recall, hub):
    hub.files[WEIGHTS] = b"rotten"
    assert "cannot be loaded" in why_keywords(recall())
    hub.requests.clear()
    assert "cannot be loaded" in why_keywords(recall())
    assert hub.requests == []
