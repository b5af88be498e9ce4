import pytest

from recall_ls.search.values import Passage
from tests.search.support import FACTS, SUBJECTS, recalled, subject, topics


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("invoice", {"Invoices"}),
        ("crowdin", {"Translations"}),
        ("Add a column and write the database migration for it, please.", {"Schema changes"}),
        ("Update the locale files for the plural rules, then rerun the k6 scripts.", {"Translations", "Load tests"}),
        ("年假", {"年假规定"}),
        ("下周想请假三天，要找谁审批？", {"年假规定"}),
    ],
)
def test_relevant_topics(engine, task, expected):
    assert set(topics(engine, task)) == expected


@pytest.mark.parametrize(
    ("task", "topic"),
    [("charge a client for last month", "Invoices"), ("caring for indoor greenery", "House plants")],
)
def test_only_the_model_passes_a_paraphrase(hybrid, keyword, task, topic):
    assert topics(hybrid, task) == [topic]
    assert topics(hybrid, task, [one for one in SUBJECTS if one[0].title == topic]) == [topic]
    assert topics(keyword, task) == []


@pytest.mark.parametrize(
    "task",
    [
        "Who painted the ceiling of the Sistine Chapel?",
        "What are the rules of cricket for a rained-off match?",
        "what is it",
        "",
        "***",
        "zzqxv",
        "办理护照需要走什么流程",
        "推荐几部科幻电影",
    ],
)
def test_nothing_is_relevant(engine, task):
    for size in (1, 3, 20):
        assert engine.relevant([FACTS[:size]], SUBJECTS[-size:], task)[:2] == ([], [])


def test_by_keywords_a_long_task_that_names_a_topic_gets_it(keyword):
    assert topics(keyword, "Please look over yesterday's spreadsheet and double-check each invoice in there") == [
        "Invoices"
    ]


def test_all_files_on_one_subject_pass(engine):
    subjects = [
        subject(f"Deploying {part}", f"How the {part} is released") for part in ("API", "site", "app", "worker")
    ]
    assert sorted(topics(engine, "deploy", [*SUBJECTS, *subjects])) == sorted(one[0].title for one in subjects)


def test_entries_for_both_halves_of_a_task(engine):
    assert set(recalled(engine, FACTS, "Move the Redis sessions, and ask who reviews Stripe changes")) == {
        "Redis holds sessions for 24 hours",
        "Priya owns billing and reviews Stripe changes",
    }


def test_an_entry_by_paraphrase(hybrid):
    assert recalled(hybrid, FACTS, "which day is the release?") == ["We ship on Tuesdays"]


def test_only_live_entries_pass_and_others_do_not_crowd_them_out(engine):
    passages = (
        *(
            Passage(f"Cache warming {number}", live=number % 2 == 0, purpose="entry" if number % 2 else "prose")
            for number in range(120)
        ),
        Passage("After a deploy, a script does the warming of the cache"),
    )
    assert recalled(engine, passages, "cache warming") == [passages[-1].text]


def test_texts_are_not_relevant_for_being_in_the_same_language(engine):
    passages = (Passage("Die Datenbank wird jede Nacht gesichert"), Passage("Anna ist bis März in der Schweiz"))
    assert recalled(engine, passages, "Wie hoch ist der höchste Berg der Welt?") == []
    assert recalled(engine, passages, "Wann wird die Datenbank gesichert?") == [passages[0].text]
