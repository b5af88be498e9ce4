import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.search.lexical.dates import Date, split_dates
from recall_ls.search.values import Passage
from tests.search.support import FACTS, found, subject


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploys", "We deploy from main"),
        ("bought", "Wants to buy a standing desk"),
        ("PRs", "One PR for each change"),
        ("auth", "Authentication goes through Okta"),
        ("postgresql", "Reports read a postgres replica"),
        ("roll back", "A rollback takes two minutes"),
        ("oncall", "The on-call rota is in the wiki"),
        ("src/ui.ts", "Never edit src/ui.ts by hand"),
        ("ui.ts", "Never edit web/src/ui.ts by hand"),
        ("ui", "Never edit src/ui.ts by hand"),
        ("@acme/ui", "Buttons come from @acme/ui"),
        ("acme", "Buttons come from @acme/ui"),
        ("max_delay", "Set maxDelay to 5"),
        ("maxDelay", "Set `max_delay` to 5"),
        ("maxdelay", "Set MAX_DELAY to 5"),
        ("delay", "Set maxDelay to 5"),
        ("server", "The HTTPServer class is ours"),
        ("github", "Code is on GitHub"),
        ("cafe", "Meets at Café Nero"),
        ("cafe", unicodedata.normalize("NFD", "Meets at Café Nero")),
        (unicodedata.normalize("NFD", "CAFÉ"), "Meets at the cafe"),
        ("strasse", "Die Straße ist gesperrt"),
        ("lodz", "The office is in Łódź"),
        ("api", "ＡＰＩの仕様"),
        ("绿茶", "我喜欢喝绿茶"),
        ("茶", "我喜欢喝绿茶"),
        ("docker", "用Docker部署"),
        ("緑茶", "私は緑茶が好きです"),
        ("コーヒー", "毎朝ｺｰﾋｰを飲む"),
        ("すし", "すしがすきです"),
        ("녹차", "나는 녹차를 좋아한다"),
        ("차", "나는 녹차를 좋아한다"),
        ("녹차", unicodedata.normalize("NFD", "나는 녹차를 좋아한다")),
        ("ชาเขียว", "ฉันชอบชาเขียวมาก"),
        ("ЧАЙ", "Любит зелёный чай"),
        ("चाय", "मुझे चाय पसंद है"),
        ("the who", "Favourite band: The Who"),
        ("=>", "Use => for callbacks"),
        ("🚀", "Mark launches with 🚀"),
        ("kayak zzyzxq", "Keeps a kayak in the garage"),
        ('"kayak" AND (NOT* -garage) [', "Keeps a kayak in the garage"),
    ],
)
def test_finds(engine, query, text):
    assert found(engine, [*FACTS, text], query)[0] == text
    assert found(engine, [text], query) == [text]


@pytest.mark.parametrize(
    ("query", "best", "rivals"),
    [
        ("ERR_CONN_4021", "ERR_CONN_4021 is raised after a long wait at start-up", ["ERR_CONN_4012", "conn err 4021"]),
        (
            "retry_count",
            "The worker reads retry_count from its config file",
            ["Count each retry", "Retries are counted"],
        ),
        ("src/ui.ts", "A generator writes src/ui.ts on every build", ["src/api.ts", "ui/src.ts", "The UI is in TS"]),
        ("C++", "The engine is written in C++", ["Written in C", "Written in C#"]),
        ("v2.4.1", "The crash on resume was fixed in v2.4.1", ["v2.4.2", "v2.1.4"]),
        ("1.21.3", "The build has used Go 1.21.3 since the spring", ["Go 12.1.3", "Go 1.2.13"]),
        ("绿茶", "我喜欢喝绿茶", ["茶是绿的"]),
        ("太阳", "下午的太阳很晒，记得拉窗帘", ["阳台"]),
        ("회의", "주간 회의는 월요일 아침에 한다", ["회사"]),
    ],
)
def test_the_exact_term_beats_similar_ones(engine, query, best, rivals):
    assert found(engine, [*rivals, *FACTS[:5], best], query)[0] == best


@pytest.mark.parametrize("query", ["", "  ", "?!", "zzqxv", "qwrtp xkcdq", "medieval falconry", "量子力学的基本原理"])
@pytest.mark.parametrize("size", [0, 1, 3, 20])
def test_a_query_near_nothing_has_no_hits(engine, query, size):
    assert found(engine, [Passage("我喜欢喝绿茶"), *FACTS][:size], query) == []


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("which day is the release?", "We ship on Tuesdays"),
        ("what is my dog's name", "Has a beagle called Biscuit"),
        ("who do I ask about payments", "Priya owns billing and reviews Stripe changes"),
    ],
)
def test_only_the_model_finds_a_paraphrase(hybrid, keyword, query, text):
    assert found(hybrid, FACTS, query)[0] == text
    assert found(hybrid, [text], query) == [text]
    assert found(keyword, FACTS, query) == []


def test_a_word_that_every_entry_holds_still_finds_them(engine):
    texts = [f"Deploy step {number}" for number in range(5)]
    assert sorted(found(engine, texts, "deploy")) == texts


def test_a_heading_finds_its_entries_after_those_that_say_it(engine):
    passages = [Passage("Runs at night", "Backups"), Passage("Backups go to tape", "Storage"), *FACTS]
    assert found(engine, passages, "backups")[:2] == ["Backups go to tape", "Runs at night"]


def test_a_neighbour_gives_context(engine):
    passages = [
        Passage("The hotel was too noisy", "One"),
        Passage("Went to Oslo for the conference", "Two"),
        Passage("The hotel was too costly", "Two"),
    ]
    hits = found(engine, passages, "Oslo hotel")
    assert hits.index("The hotel was too costly") < hits.index("The hotel was too noisy")


def test_what_is_not_live_ranks_below_a_live_equal_even_in_better_company(engine):
    archive = (Passage("Logs go to Loki", "Logs", "Logs", live=False), Passage("Log storage", "Logs", "Logs"))
    matches = engine.search([archive, (Passage("Logs go to Loki"),)], "logs storage loki", 10).matches
    places = [match[:2] for match in matches]
    assert places.index((1, 0)) < places.index((0, 0))


@pytest.mark.parametrize("when", ["on 12 March 2026", "March 12th", "2026-03-12", "in March", "on 14 March"])
def test_a_date_prefers_what_was_written_then(engine, when):
    groups = [(Passage("Fixed the importer", title=day),) for day in ("2026-01-20", "2026-03-12", "2026-06-02")]
    assert engine.search(groups, f"what was fixed {when}?", 3).matches[0].group == 1


def test_a_date_alone_finds_that_day(engine):
    passages = [Passage("Chose gRPC", "5 February 2026"), Passage("Dropped Redux", "9 July 2025")]
    assert found(engine, passages, "2026-02-05")[0] == "Chose gRPC"


@pytest.mark.parametrize(
    ("text", "dates", "rest"),
    [
        ("met on 1st of May, 2023 here", [Date(2023, 5, 1)], "met here"),
        ("due Sept. 3", [Date(0, 9, 3)], "due "),
        ("2026年3月12日的会", [Date(2026, 3, 12)], "的会"),
        ("it may march on", [], "it may march on"),
        ("ticket 2026-19-40", [], "ticket 2026-19-40"),
    ],
)
def test_dates(text, dates, rest):
    assert split_dates(text) == (dates, rest)


@pytest.mark.parametrize("query", ["数据库备份", "什么时候喝茶", "Redis 缓存多久", "зелёный чай", "배포 일정"])
def test_scripts_that_the_model_does_not_know_rank_as_by_keywords(hybrid, keyword, query):
    texts = [
        "我喜欢喝绿茶",
        "数据库每晚备份",
        "备份保留三十天",
        "Redis 缓存一小时",
        "Любит зелёный чай",
        "배포는 화요일",
    ]
    expected = found(keyword, [*FACTS, *texts], query)
    assert expected
    assert found(hybrid, [*FACTS, *texts], query)[: len(expected)] == expected


def test_follows_changes_and_several_stores(engine):
    kept, old, new = FACTS, (Passage("The mascot is an otter"),), (Passage("x"), Passage("The mascot is a heron"))
    for _ in range(2):
        assert engine.search([kept, old], "mascot", 1).matches[0][:2] == (1, 0)
        assert engine.search([(), new, kept], "mascot", 1).matches[0][:2] == (1, 1)
        assert engine.search([kept], "mascot zzyzxq", 1).matches == []


def test_a_limit_beyond_the_candidates_is_met(engine):
    assert len(found(engine, [f"otter {number}" for number in range(130)], "otter", 120)) == 120


def test_a_word_at_the_end_of_a_long_text_and_of_a_long_query(engine):
    long = "Some filler about nothing. " * 200 + "The password hint is marzipan."
    assert found(engine, [*FACTS, long], "marzipan")[0] == long
    assert long in found(engine, [*FACTS, long], " ".join(f"w{number}" for number in range(1500)) + " marzipan")


_TEXT = st.text(st.characters(codec=None) | st.sampled_from(" a1_-.'+#茶の"), max_size=20)


@settings(max_examples=60)
@given(texts=st.lists(_TEXT, max_size=4), query=_TEXT)
def test_any_text_gives_ordered_finite_scores(keyword, hybrid, texts, query):
    group = tuple(Passage(text, text[:3]) for text in [*texts, query])
    for engine in (keyword, hybrid):
        relevance = engine.relevant([group], [subject(text, "", text) for text in texts], query)
        for ranked in (engine.search([group], query, 10).matches, relevance.entries, relevance.topics):
            scores = [item.score for item in ranked]
            assert scores == sorted(scores, reverse=True)
            assert all(0 <= score < 10 for score in scores)


def test_the_old_index_line_of_an_archived_topic_is_a_hit_only_for_its_own_words(engine):
    archived = (
        Passage("Deploys: We ship on Tuesdays", title="Deploys", live=False, purpose="prose"),
        Passage("We ship on Tuesdays, says the otter", title="Deploys", live=False, purpose="alias"),
    )
    assert [match.index for match in engine.search([archived], "ship", 5).matches] == [0]
    assert engine.search([archived], "otter", 5).matches[0].index == 1


def test_a_topic_that_shares_one_word_does_not_outrank_the_entry_that_answers(hybrid):
    entries = (Passage("Dana is allergic to peanuts"), Passage("We ship on Tuesdays"))
    lunch = subject("Team lunch", "Where the team eats on Fridays", "Book the table by Wednesday.")
    assert [one[:2] for one in hybrid.search([entries], "who cannot eat nuts", 2, [lunch]).matches] == [(0, 0), (1, 0)]
