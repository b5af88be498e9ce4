"""Choosing a model, indexing with it, and the cache of its vectors."""

import gc
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import weakref
from contextlib import closing, suppress

import pytest

from recall_ls.search.embedding.cache import VectorCache, clear_vectors
from recall_ls.search.embedding.files import MULTILINGUAL_MODEL, ModelError, on_disk, read_profile
from recall_ls.search.embedding.model import Model
from recall_ls.search.embedding.packing import Packed
from recall_ls.search.ranking.table import read_tables
from recall_ls.search.values import Moment, Passage, Situation, Subject
from tests.search.support import FACTS, SUBJECTS, eventually, found, subject, topics

QUESTION, ANSWER = "which day is the release?", "We ship on Tuesdays"
MANY = (*FACTS, *(Passage(f"Shelf {number} in the basement holds spare cables and manuals") for number in range(150)))


@pytest.fixture
def embedded(model_folder, monkeypatch):
    """The texts that the real model is run on."""
    texts, embed = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda self, text, **how: texts.append(text) or embed(self, text, **how))
    return texts


@pytest.fixture
def own_model(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def test_nothing_heavy_is_imported_before_it_is_needed(model_folder, tmp_path):
    code = """if True:
        import pathlib, sys
        from recall_ls.search.engine import Engine
        heavy = lambda: sorted({"numpy", "onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules))
        print(Engine(None, pathlib.Path(), None, wait=True).status().state, heavy())
        print(Engine("off", pathlib.Path(), None, wait=True).search([], "a", 1).mode, heavy())
        print(Engine(None, pathlib.Path(), None, wait=True).search([], "a", 1).mode, "huggingface_hub" in heavy())
    """
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert output.splitlines() == ["downloaded []", "keyword ['numpy']", "hybrid False"]


def test_off_is_silent_and_writes_nothing(start, listener, tmp_path):
    engine = start("off")
    assert engine.search([FACTS], "redis", 1).mode == "keyword"
    assert (engine.status().state, listener.notices, list(tmp_path.iterdir())) == ("off", [], [])


def test_a_folder_as_the_model(start, own_model, listener):
    engine = start(own_model)
    assert found(engine, FACTS, QUESTION)[0] == ANSWER
    assert (engine.status().state, listener.notices) == ("ready", [])


def test_cls_pooling_is_used_and_the_gate_adapts_to_its_higher_cosines(start, own_model):
    by_mean = start(own_model).search([FACTS], QUESTION, 1).matches
    write(own_model / "1_Pooling/config.json", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False})
    engine = start(own_model)
    by_cls = engine.search([FACTS], QUESTION, 1).matches
    assert by_cls[0].index == by_mean[0].index
    assert by_cls[0].score != by_mean[0].score
    assert topics(engine, "Who painted the ceiling of the Sistine Chapel?") == []
    assert topics(engine, "charge a client for last month") == ["Invoices"]


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, "pooling is max_tokens"),
        ("config.json", {"_name_or_path": "acme/encoder"}, "does not say which pooling"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "Dense layer"),
        ("config.json", "{", "config.json cannot be read"),
        ("tokenizer.json", "{}", "tokenizer.json cannot be loaded"),
        ("onnx/model_quantized.onnx", "not a model", "model_quantized.onnx cannot be loaded"),
    ],
)
def test_an_unusable_model_is_refused_in_one_line(start, own_model, listener, capfd, file, content, reason):
    write(own_model / file, content)
    engine = start(own_model)
    for _ in range(2):
        matches, mode, _ = engine.search([FACTS], "redis", 5)
        assert (len(matches), mode) == (1, "keyword")
    [notice] = listener.notices
    assert reason in notice
    assert "\n" not in notice
    assert engine.status().state == "failed"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("wait", [True, False])
@pytest.mark.parametrize(("name", "reason"), [(".", "holds no model"), ("gone", "is neither a folder nor")])
def test_a_folder_without_a_model(start, tmp_path, listener, name, reason, wait):
    assert start(tmp_path / name, wait).search([FACTS], "redis", 5).mode == "keyword"
    eventually(lambda: listener.notices)
    assert reason in listener.notices[0]


def test_one_changed_entry_costs_one_embedding_also_in_a_new_process(start, embedded):
    start().search([FACTS], "x", 1)
    engine = start()
    engine.search([], "x", 1)
    embedded.clear()
    engine.search([(Passage("A new fact", "Habits", "Notes"), *FACTS[1:])], "query", 1)
    assert embedded == ["A new fact", "query"]


def test_scores_do_not_depend_on_how_the_cache_was_filled(start, hybrid):
    for passage in FACTS:
        hybrid.search([(passage,)], "x", 1)
    assert start().search([FACTS], QUESTION, 5) == hybrid.search([FACTS], QUESTION, 5)


def test_the_first_indexing_shows_progress_and_later_ones_do_not(start, listener, model_folder):
    start().search([MANY], "x", 1)
    done = [done for _, done, _ in listener.steps]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, listener.steps[-1][2])
    listener.steps.clear()
    start().search([MANY], "x", 1)
    assert listener.steps == []


def test_without_waiting_keywords_answer_until_the_index_is_ready(start, listener, model_folder):
    go_on = threading.Event()
    listener.progress = lambda *step: listener.steps.append(step) or go_on.wait(60)
    engine = start(wait=False)
    assert engine.search([MANY], "redis", 1).mode == "keyword"
    eventually(lambda: listener.steps)
    matches, mode, _ = engine.search([MANY], "redis", 5)
    assert (len(matches), mode, engine.status().state) == (1, "keyword", "loading")
    go_on.set()
    eventually(lambda: engine.status().state == "ready")
    matches, mode, _ = engine.search([MANY, (Passage("Owns a tabby kitten"),)], "my cat", 1)
    assert (matches[0].group, mode) == (1, "hybrid")


def test_indexing_that_has_outlasted_one_wait_is_not_waited_for_again(start, listener):
    go_on = threading.Event()
    listener.progress = lambda *step: go_on.wait(120)
    engine = start(wait=False)
    engine.search([MANY], "redis", 1)
    assert not engine.await_model(0.01, and_index=True)
    assert not engine.await_model(600, and_index=True)
    go_on.set()
    eventually(lambda: engine.await_model(600, and_index=True))
    assert engine.search([MANY], "redis", 1).mode == "hybrid"


def test_a_model_that_is_dropped_is_freed_without_the_garbage_collector(model_folder):
    model = Model(on_disk(str(model_folder)))
    assert model.embed_query("tea") is model.embed_query("tea")
    alive = weakref.ref(model)
    gc.disable()
    try:
        del model
        assert alive() is None
    finally:
        gc.enable()


def test_closing_stops_the_indexing_and_ends_its_progress(start, listener, embedded):
    engine = start(wait=False)
    passages = tuple(Passage(f"Shelf {number} holds cables") for number in range(5000))
    engine.search([passages], "x", 1)
    eventually(lambda: listener.steps)
    engine.close()
    eventually(lambda: listener.steps[-1][1] == listener.steps[-1][2])
    assert len(embedded) < len(passages)


def test_a_process_can_end_while_it_indexes(model_folder, tmp_path):
    code = """if True:
        import pathlib, threading, types
        from recall_ls.search.engine import Engine
        from recall_ls.search.values import Passage
        began = threading.Event()
        reporter = types.SimpleNamespace(progress=lambda *step: began.set(), notice=print)
        engine = Engine(None, pathlib.Path(), reporter, wait=False)
        engine.search([tuple(Passage(f"Shelf {n} holds cables") for n in range(5000))], "x", 1)
        began.wait(60)
    """
    ended = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


def test_processes_fill_one_cache_together(start, embedded, tmp_path):
    code = """if True:
        import pathlib, types
        from recall_ls.search.engine import Engine
        from recall_ls.search.values import Passage
        engine = Engine(None, pathlib.Path("cache"), types.SimpleNamespace(progress=lambda *step: 0), wait=True)
        print(engine.search([tuple(Passage(f"Shelf {n}") for n in range(100))], "shelf 7", 3)[:2])
    """
    command = [sys.executable, "-c", code]
    processes = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = {process.communicate()[0].strip() for process in processes}
    assert outputs == {str(start().search([tuple(Passage(f"Shelf {n}") for n in range(100))], "shelf 7", 3)[:2])}
    assert not [text for text in embedded if text.startswith("Shelf")]


def test_two_processes_share_the_work(start, embedded, listener, monkeypatch):
    """They take turns text by text, so that neither is ahead by chance."""
    engines, turn, embed = [start(wait=False), start(wait=False)], threading.Barrier(2), Model.embed
    for engine in engines:
        engine.warm_up()
        assert engine.await_model(120, and_index=True)

    def in_step(*arguments):
        with suppress(threading.BrokenBarrierError):
            turn.wait(2)
        return embed(*arguments)

    monkeypatch.setattr(Model, "embed", in_step)
    embedded.clear()
    assert [engine.search([MANY], "x", 1).mode for engine in engines] == ["keyword", "keyword"]
    eventually(lambda: all(engine.status().state == "ready" for engine in engines))
    assert len(MANY) <= len(embedded) <= 1.2 * len(MANY)
    assert {engine.search([MANY], "x", 1).mode for engine in engines} == {"hybrid"}


def test_a_purge_voids_the_indexing_that_is_under_way(start, tmp_path, monkeypatch):
    engine, purges, embed = start(wait=False), [tmp_path / "cache"], Model.embed
    engine.warm_up()
    assert engine.await_model(120, and_index=True)

    def purging(*arguments):
        if purges:
            clear_vectors(purges.pop())
        return embed(*arguments)

    monkeypatch.setattr(Model, "embed", purging)
    assert engine.search([MANY], "x", 1).mode == "keyword"
    eventually(lambda: engine.status().state == "ready")
    assert (purges, _rows(tmp_path, "summaries")) == ([], 0)
    eventually(lambda: engine.search([MANY], "x", 1).mode == "hybrid")


def test_a_short_name_stands_for_its_model(start):
    assert start("Default").status().name == start().status().name
    assert MULTILINGUAL_MODEL in str(start("multilingual").status())


def test_what_a_dead_process_has_claimed_is_embedded_last(start, embedded, model_folder, tmp_path):
    with closing(VectorCache(tmp_path / "cache/vectors", Model(on_disk(str(model_folder))).fingerprint)) as cache:
        assert cache.claim([ANSWER]) == [ANSWER]
        assert found(start(), FACTS, QUESTION)[0] == ANSWER
        assert embedded[-2:] == [ANSWER, QUESTION]
        assert _rows(tmp_path, "claims") == 0


def test_what_another_process_finishes_just_before_a_claim_is_not_embedded_again(start, embedded, monkeypatch):
    claim = VectorCache.claim

    def overtaken(cache, texts):
        monkeypatch.setattr(VectorCache, "claim", claim)
        found(start(), FACTS, QUESTION)
        return claim(cache, texts)

    monkeypatch.setattr(VectorCache, "claim", overtaken)
    assert found(start(), FACTS, QUESTION)[0] == ANSWER
    assert embedded.count(ANSWER) == 1


def _rows(tmp_path, table):
    with closing(sqlite3.connect(*tmp_path.glob("cache/vectors/*.sqlite"))) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_a_topic_costs_one_vector_for_each_passage_and_no_tokens(start, embedded, tmp_path):
    engine, release = start(), subject("Habits", "How we work", "Tag the commit first", ANSWER)
    assert engine.search([], QUESTION, 1, [*SUBJECTS, release]).matches[0][:2] == (len(SUBJECTS), 2)
    assert (_rows(tmp_path, "summaries"), _rows(tmp_path, "tokens")) == (len(SUBJECTS) + 3, 0)


def test_an_entry_ranks_the_same_if_a_topic_had_its_text_first(start, hybrid):
    start().search([], QUESTION, 5, [subject("Notes", "All", *(fact.text for fact in FACTS))])
    assert start().search([FACTS], QUESTION, 5) == hybrid.search([FACTS], QUESTION, 5)


def test_a_cache_with_the_tokens_of_topics_keeps_only_its_summaries(start, embedded, tmp_path):
    expected = start().search([FACTS], QUESTION, 5, SUBJECTS)
    [file] = tmp_path.glob("cache/*/*")
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE claims; INSERT INTO tokens VALUES (1, zeroblob(2000000), 0);")
    embedded.clear()
    assert start().search([FACTS], QUESTION, 5, SUBJECTS) == expected
    assert SUBJECTS[0][0].text not in embedded
    assert file.stat().st_size < 1_000_000


@pytest.mark.skipif(os.name == "nt", reason="modes are POSIX's")
def test_the_cache_is_private_and_holds_no_text(start, model_folder, tmp_path):
    start().search([FACTS], "x", 1)
    [file] = tmp_path.glob("cache/*/*")
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent, tmp_path / "cache")] == [0, 0, 0]
    assert b"shellfish" not in file.read_bytes()


def _scramble_rows(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE tokens SET data = zeroblob(7)")
        database.execute("UPDATE summaries SET data = 'text'")


DAMAGE = {
    "deleted": lambda file: shutil.rmtree(file.parent.parent),
    "overwritten": lambda file: file.write_bytes(b"garbage!" * 5000),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:40_000]),
    "scrambled": _scramble_rows,
}


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(start, embedded, listener, tmp_path, damage, running):
    engine = start()
    expected = engine.search([FACTS], QUESTION, 5)
    DAMAGE[damage](*tmp_path.glob("cache/*/*"))
    assert (engine if running else start()).search([FACTS], QUESTION, 5) == expected
    embedded.clear()
    assert start().search([FACTS], QUESTION, 5) == expected
    assert ANSWER not in embedded
    assert listener.notices == []


def test_recall_works_where_no_cache_can_be_made(start, model_folder, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert found(start(), FACTS, QUESTION)[0] == ANSWER


def test_the_cache_drops_the_least_recently_used_when_it_is_full(tmp_path):
    now = [0]
    with closing(VectorCache(tmp_path / "vectors", "m", most_bytes=1_000_000, clock=lambda: now[0])) as cache:
        for day in range(10):
            now[0] = day * 86400
            cache.put({f"{day} {number}": Packed(b"s", bytes(4000)) for number in range(50)})
            cache.summaries(["0 0"])
            cache.trim()
            assert cache.path.stat().st_size <= 1_000_000
        assert set(cache.tokens(["0 0", "0 1", "9 0"])) == {"0 0", "9 0"}


def test_the_cache_forgets_what_is_long_unused(tmp_path):
    now = [0]
    with closing(VectorCache(tmp_path, "m", clock=lambda: now[0])) as cache:
        cache.put({"old": Packed(b"s", b"t")})
        (tmp_path / "other.sqlite").touch()
        os.utime(tmp_path / "other.sqlite", (0, 0))
        now[0] = 100 * 86400
        cache.put({"new": Packed(b"s", b"t")})
        cache.trim()
        assert (list(cache.summaries(["old", "new"])), list(tmp_path.iterdir())) == (["new"], [cache.path])


@pytest.mark.parametrize("weights", ["model.onnx", "model_quint8_avx2.onnx", "onnx/model_quint8_avx2.onnx"])
def test_a_copy_of_the_multilingual_model_is_told_by_its_shape_and_gets_its_table(own_model, weights):
    """The small model's weights stand in for those of the large one."""
    (own_model / "onnx/model_quantized.onnx").rename(own_model / weights)
    shape = {"model_type": "modernbert", "vocab_size": 180_000, "hidden_size": 384, "num_hidden_layers": 12}
    write(own_model / "config.json", shape)
    model = Model(on_disk(str(own_model)))
    assert model.profile == read_profile(own_model / "onnx", MULTILINGUAL_MODEL)
    assert (model.profile.pooling, model.readable("绿茶 чай"), model.knows_language("pt")) == ("cls", "绿茶 чай", True)
    own, default = read_tables(model.profile.thresholds)["hybrid"], read_tables()["hybrid"]
    assert all(own[step] != default[step] for step in ("rank", "best", "further", "entry_thresholds", "step", "search"))

    write(own_model / "recall-gate.json", {"version": 1})
    assert on_disk(str(own_model)).profile.thresholds == own_model / "recall-gate.json"
    write(own_model / "config.json", shape | {"hidden_size": 768})
    with pytest.raises(ModelError, match="which pooling"):
        on_disk(str(own_model))


def test_a_prompt_costs_two_runs_for_all_the_gates(model_folder, start, monkeypatch):
    from onnxruntime import InferenceSession  # Only after our package has turned its telemetry off.

    engine, runs, run = start(), [], InferenceSession.run
    engine.relevant([FACTS], SUBJECTS, "x")
    monkeypatch.setattr(InferenceSession, "run", lambda *given: runs.append(given) or run(*given))
    prompt = "Move the Redis sessions, send the invoices on 12 March, and " + "water the ferns in the hall " * 9
    engine.relevant([FACTS], SUBJECTS, prompt)
    engine.judge(SUBJECTS, [Subject()] * len(SUBJECTS), Situation([Moment(prompt, True, True, is_request=True)]))
    assert [len(given[2]["input_ids"]) for given in runs] == [1, 3]


def test_clauses_mean_the_same_together_as_alone(model_folder):
    model, clauses = (
        Model(on_disk(str(model_folder))),
        ["water the ferns", "send the overdue invoices to Ana today"],
    )
    together = model.embed_clauses(", ".join([clauses[0], "绿茶", clauses[1]]))
    assert min(one.pooled @ model.embed(text).pooled for one, text in zip(together, clauses, strict=True)) > 0.98


def test_a_family_that_needs_prefixes_gets_them(own_model):
    plain = Model(on_disk(str(own_model)))
    write(own_model / "config.json", {"_name_or_path": "intfloat/e5-small-v2"})
    prefixed = Model(on_disk(str(own_model)))
    for prefix, query in ("query: ", True), ("passage: ", False):
        embedding = prefixed.embed("green tea", query=query)
        assert embedding.pooled.tolist() == plain.embed(f"{prefix}green tea").pooled.tolist()
        assert embedding.ids.tolist() == plain.embed("green tea").ids.tolist()
    assert prefixed.fingerprint != plain.fingerprint
