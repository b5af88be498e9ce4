"""Topics as they are really written, and prompts as they are really typed."""

import json
import shutil

import pytest

from recall_ls.search.lexical.prompts import split_prompt
from recall_ls.search.values import Passage
from tests.search.support import FACTS, SUBJECTS, subject, topics

FOLDER = [
    subject(
        "Tooling gotchas",
        "Things that bit us",
        "The thumbnail worker crashes on CMYK images, because libvips lacks a colour profile.",
        "Convert CMYK images to sRGB before the thumbnail worker sees them.",
    ),
    subject("Team", "Who does what", "Ana runs support and answers on weekdays.", "Bo once mentioned a kayak trip."),
    subject("Sessions", "Redis holds login sessions", "They expire after a day. Go ahead and flush them if needed."),
    subject("Ветки", "Как называть ветки", "Да, можно продолжать работу в старой ветке."),
    subject("Filas", "Como as filas funcionam", "Não use o outro cluster para as filas."),
    *SUBJECTS,
]
LOG = "\n".join(f"2026-03-01 10:00:{n:02} INFO invoices.locale plural_rules loaded rows={n}" for n in range(40))


def test_a_topic_is_recalled_for_what_only_its_body_says(engine):
    assert topics(engine, "why does the thumbnail worker crash on these CMYK images?", FOLDER) == ["Tooling gotchas"]


def test_a_passing_mention_is_only_related(engine):
    answer = engine.relevant([], FOLDER, "which paddle should I buy for a sea kayak with a rudder?")
    assert (answer.topics, answer.related[0].number) == ([], 1)
    assert len(answer.related) <= 5


@pytest.mark.parametrize("log", [LOG, f"```\n{LOG}\n```", "\n".join([LOG] * 500)], ids=["bare", "fenced", "huge"])
def test_the_request_outweighs_a_pasted_log(engine, log):
    assert topics(engine, f"{log}\n\nusers lose their login sessions, is it Redis?", FOLDER)[0] == "Sessions"


def test_a_pasted_error_finds_the_topic_that_explains_it(engine):
    prompt = "the nightly job failed again, can you sort it out?"
    prompt += "\n```\nthumbnail worker: libvips: no colour profile for CMYK\n```"
    assert topics(engine, prompt, FOLDER) == ["Tooling gotchas"]


@pytest.mark.parametrize(
    "prompt",
    [
        "ok go ahead",
        "yes",
        "não, o outro",
        "да, можно",
        "ja, mach das",
        "oui, c'est ça",
        "tak, to jest to",
        "好的，可以",
    ],
)
def test_a_follow_up_with_no_subject_gets_nothing(engine, prompt):
    entries = (*FACTS, *(Passage(passage.text) for topic in FOLDER for passage in topic))
    assert engine.relevant([entries], FOLDER, prompt)[:2] == ([], [])


def test_a_common_word_finds_a_topic_of_that_name(engine):
    assert topics(engine, "test") == ["Load tests"]


@pytest.mark.parametrize(
    ("prompt", "request_"),
    [
        ("fix src/a.py:12", "fix src/a.py:12"),
        ('why?\nTraceback (most recent call last):\n  File "a.py", line 1\nKeyError: x\nany idea', "why?\nany idea"),
        ("two things:\n- rename the flag\n- update the docs", "two things:\n- rename the flag\n- update the docs"),
        ("为什么会这样\n$ make test\nmake: *** [test] Error 2", "为什么会这样"),
        ("```\nonly a paste\n```", "```\nonly a paste\n```"),
    ],
)
def test_the_request(prompt, request_):
    assert split_prompt(prompt).request == request_


def test_a_first_answer_embeds_only_some_bodies_and_later_ones_the_rest(start, listener, model_folder):
    shelves = [subject(f"Room {n}", "Storage", *(f"Shelf {n}.{m} holds cables" for m in range(20))) for n in range(9)]
    engine, prompt = start(budget=2000), "why does the thumbnail worker crash on these CMYK images?"
    assert topics(engine, prompt, [*shelves, *FOLDER]) == ["Tooling gotchas"]
    assert "not yet indexed by meaning" in listener.notices[0]
    for _ in range(2):
        start(budget=2000).relevant([], [*shelves, *FOLDER], prompt)
    listener.notices.clear()
    assert start(budget=0).relevant([], [*shelves, *FOLDER], prompt).mode == "hybrid"
    assert listener.notices == []


def test_a_model_brings_its_own_thresholds(start, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    (folder / "recall-gate.json").write_text(json.dumps({"version": 1, "hybrid": {"best": {"bias": -99}}}))
    prompt = "charge a client for last month"
    assert (topics(start(), prompt), topics(start(folder), prompt)) == (["Invoices"], [])


@pytest.mark.parametrize("table", [{"version": 2}, {"version": 1, "hybrid": {"rank": {"passage_tokens": 10}}}])
def test_thresholds_of_another_version_are_refused(start, model_folder, tmp_path, listener, table):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    (folder / "recall-gate.json").write_text(json.dumps(table))
    assert start(folder).relevant([], SUBJECTS, "invoice").mode == "keyword"
    assert "recall-gate.json is not a table of thresholds" in listener.notices[0]
