import itertools
import random
import string
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.core.twins import finder as twins
from recall_ls.core.twins.finder import TwinFinder

SAME = [
    ("Prefers tabs", "Prefers tabs"),
    ("Prefers tabs over spaces", "prefers  TABS over spaces."),
    ("**Database**: Postgres 16", "_Database_ — `postgres` 16!"),
    ("Prefers dark-mode themes", "Prefers dark mode themes"),
    ("Meets at Café Noir", "Meets at Cafe\u0301 Ｎｏｉｒ"),
    ("Budget is 5k", "The budget is 5 k"),
    ("Always run the tests before a commit", "Run tests before commit, please"),
    ("Prefers small pull requests", "Prefer small pull requests"),
    ("The team is using caches", "The teams use a cache"),
    ("Don’t push to main", "Do not push to main"),
    ("Run the test suite before merging to main", "Run the full test suite before merging to main"),
    ("The user prefers tabs over spaces in Go", "The user strongly prefers tabs over spaces in Go"),
    ("Run migrations on staging before a release", "Run migrations on the staging database before a release"),
    ("Long thought\n  that wraps", "Long thought that wraps"),
    ("[ ] Renew the cert", "[ ] renew cert"),
    ("**claim**: Budget is 5k\n- **confidence**: high\n- *Added: 2026-02-05*", "**claim**: Budget is 5k"),
    ("用户喜欢喝绿茶", "用户很喜欢喝绿茶。"),
    ("项目的数据库使用Postgres", "项目数据库使用 postgres"),
    ("每次提交前运行测试", "每次提交前要运行测试"),
    ("ユーザーは緑茶が好きです", "ユーザーは緑茶がとても好き。"),
    ("コミット前にテストを実行します", "コミット前に必ずテストを実行する"),
    ("사용자는 녹차를 좋아합니다", "사용자가 녹차를 정말 좋아한다"),
    ("Пользователь любит зелёный чай", "пользователь очень любит зелёный чай!"),
    ("मुझे चाय पसंद है", "मुझे चाय पसंद है।"),
]

TEMPLATE = "We agreed that the nightly job uses {} for the report"
DIFFERENT = [
    *(
        (TEMPLATE.format(one), TEMPLATE.format(other))
        for one, other in [
            ("1.5", "15"), ("1.5", "1 5"), ("-5", "5"), ("10²", "102"), ("5%", "5"), ("$5", "€5"), ("> 5", "< 5"),
            ("two", "three"), ("two keys", "keys"), ("Alice", "Bob"), ("Tuesday", "Thursday"), ("postgres", "mysql"),
            ("staging", "production"), ("staging data", "data"), ("C", "C++"), ("C++", "C#"), ("C", "C#"),
            (".NET", "net"), ("src/a.ts", "src/b.ts"), ("/tmp", "tmp"), ("retry_count", "retry_counts"),
            ("getUserById", "getUsersById"), ("`user`", "`users`"), ("`_id`", "`id`"), ("-d", "-D"), ("http", "https"),
            ("user-service", "users-service"), ("plan A", "plan"), ("Robert", "Roberts"), ("Christina", "Christine"),
            ("Christian", "Christina"), ("Iceland", "Ireland"), ("contacts", "contracts"), ("internal", "interval"),
            ("encrypted", "unencrypted"), ("synchronous", "asynchronous"), ("unlocked", "unblocked"),
            ("no cache", "cache"), ("only cache", "cache"), ("the database server", "the server"), ("✅", "❌"),
            ("~~Redis~~", "Redis"), ("medication", "meditation"),
        ]
    ),
    ("Push to main after review", "Don't push to main after review"),
    ("Always deploy on Friday", "Never deploy on Friday"),
    ("Do not always squash the commits of a long branch", "Do not squash the commits of a long branch"),
    ("Builds with Docker", "Builds without Docker"),
    ("Alice works at Acme", "Alice worked at Acme"),
    ("Williams owns billing", "William owns billing"),
    ("Prefers tabs over spaces", "Prefers spaces over tabs"),
    ("[ ] Renew the cert", "[x] Renew the cert"),
    ("Log in", "Log"),
    ("Renew cert\n- **due**: 2026-03-01", "Renew cert\n- **due**: 2026-04-01"),
    ("Tabs\n- **status**: agreed by the whole team", "Spaces\n- **status**: agreed by the whole team"),
    ("每周三下午开项目例会", "每周四下午开项目例会"),
    ("张三负责后端服务部署", "李四负责后端服务部署"),
    ("用户喜欢在早上喝绿茶", "用户不喜欢在早上喝绿茶"),
    ("上周发布了新的版本", "上上周发布了新的版本"),
    ("本番環境でこのキーを使う", "本番環境でこのキーを使わない"),
    ("本番環境でこのキーを使う", "本番環境でこのキーを使うな"),
    ("田中が佐藤を評価する", "田中を佐藤が評価する"),
    ("사용자는 녹차를 좋아한다", "사용자는 녹차를 안 좋아한다"),
    ("Пользователь любит пить зелёный чай утром", "Пользователь не любит пить зелёный чай утром"),
    ("Wir deployen am Freitag auf den Server", "Wir deployen am Freitag nicht auf den Server"),
    ("Ekip Docker kullanıyor", "Ekip Docker kullanmıyor"),
    ("वह काम है", "वह कम है"),
    ("...", "???"),
    (" ", " "),
]  # fmt: skip


@pytest.mark.parametrize(("one", "other"), SAME)
def test_twins_point_to_each_other(one: str, other: str) -> None:
    assert TwinFinder().find([one, "Something else", other]) == {0: 2, 2: 0}


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_facts_are_no_twins(one: str, other: str) -> None:
    assert TwinFinder().find([one, other]) == {}


def test_copies_point_to_the_first_and_the_first_to_the_second() -> None:
    texts = ["Go", "Prefers tabs", "prefer tabs", "Prefers tabs", "PREFERS TABS"]
    assert TwinFinder().find(texts) == {1: 2, 2: 1, 3: 1, 4: 1}


def test_the_twin_of_a_twin_is_no_twin() -> None:
    to, by, plain = (f"Raise the upload limit {word} 5 GB" for word in ("to", "by", ""))
    assert TwinFinder().find([to, by]) == {}
    assert TwinFinder().find([to, by, plain]) == {0: 2, 1: 2, 2: 0}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from([text for pair in SAME[:4] + SAME[10:16] for text in pair])), max_size=5))
def test_earlier_calls_do_not_change_the_answer(calls: list[list[str]]) -> None:
    finder = TwinFinder()
    assert [finder.find(texts) for texts in calls] == [TwinFinder().find(texts) for texts in calls]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text("aAs'`-_ \n*ing是は는²"))
def test_any_text_is_a_twin_of_its_copy(text: str) -> None:
    assert TwinFinder().find([text, text + " ", text]).keys() >= ({0, 2} if text.strip() else set())


def test_a_repeated_call_reads_only_what_changed(monkeypatch: pytest.MonkeyPatch) -> None:
    texts = [f"Port {number} is open" for number in range(100)]
    finder = TwinFinder()
    finder.find(texts)
    read: list[str] = []
    fingerprint, terms = twins.fingerprint, twins.terms
    monkeypatch.setattr(twins, "fingerprint", lambda text: read.append(text) or fingerprint(text))
    monkeypatch.setattr(twins, "terms", lambda text: read.append(text) or terms(text))
    texts[7] = "port 8 is open!"
    assert finder.find(texts) == {7: 8, 8: 7}
    assert set(read) == {texts[7], texts[8]}


def test_texts_that_are_gone_are_forgotten() -> None:
    class Text(str):
        """Unlike `str`, it can be weakly referenced."""

    texts = [Text("Prefers tabs"), Text("prefer tabs"), Text("Uses Go")]
    references = [weakref.ref(text) for text in texts]
    finder = TwinFinder()
    finder.find(texts)
    del texts
    finder.find(["Prefers tabs!"])
    assert [reference() for reference in references] == [None] * 3


# Comparing each pair, or each word with each other, would take many minutes on these.


def test_a_template_with_many_numbers() -> None:
    assert TwinFinder().find([f"Service {number} listens" for number in [*range(20_000), 5]]) == {5: 20_000, 20_000: 5}


def test_a_template_with_many_like_names() -> None:
    names = ("".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=4))
    texts = [f"Ask customer{name}o before changing billing" for name in itertools.islice(names, 20_000)]
    finder = TwinFinder()
    assert finder.find(texts) == {}
    assert finder.find([*texts, texts[3] + " again"]) == {3: 20_000, 20_000: 3}


def test_many_copies() -> None:
    assert TwinFinder().find(["Prefers tabs"] * 20_000) == dict.fromkeys(range(20_000), 0) | {0: 1}


def test_a_huge_text() -> None:
    text = " ".join(random.Random(0).choices(["deployment", "of", "tabs"], k=60_000))
    assert TwinFinder().find([text, text + ".", text + " not"]) == {0: 1, 1: 0}
