"""Merging two machines' versions of an index, a file of entries or a file of records."""

import json
import random
import re

import pytest

from recall_ls.core.files.merge.by_name import merge_file
from recall_ls.core.files.records import read_records

CONFLICT = re.compile(r"<{7} ours\n(.*?)={7}\n(.*?)>{7} theirs\n", re.DOTALL)
MARKERS = {"<": "<<<<<<< ours", "=": "=======", ">": ">>>>>>> theirs", "_": ""}


def index(short):
    """`a` is a topic's line and `a2` another wording of it, `#A` a heading, `_` a blank line, and `~` a space."""

    def line(word):
        if found := re.fullmatch(r"(~*)([a-z])(\d?)", word):
            return f"{found[1]}- [{found[2]}]({found[2]}.md) — cue{found[3]}"
        return MARKERS.get(word, re.sub("^#", "## ", word))

    return "".join(line(word).replace("~", " ") + "\n" for word in short.split())


def merged(base, ours, theirs, name="MEMORY.md"):
    result = merge_file(name, base, ours, theirs)
    assert bool(result.conflicts) == ("<<<<<<<" in result.text)
    return result.text


@pytest.mark.parametrize(
    "case",
    [
        "a | a x | a y | a x y",
        "a | a x | a x | a x",
        "a | a x y | a y z | a x y z",
        "a b | x a b | a b x | x a b",
        "a b c | a2 b c | a b2 c | a2 b2 c",
        "a b c | b c | a c | c",
        "a b | a | a b y | a y",
        "a b | a x | a y | a x y",
        "a b | a b2 | a b y | a b2 y",
        "a b c | c a b | a b | a b",
        "a b c | c a b | a b c2 | c2 a b",
        "a a2 | a2 | a a2 x | a2 x",
        " | x | y | x y",
        " | #T _ x | #T _ y | #T _ x y",
        " | x | !T _ y | !T _ x y",
        " | #A x _ #B y | #B z _ #A w | #A x w _ #B y z",
        "#A _ #B | #A _ x _ #B | #A _ y _ #B | #A _ x y _ #B",
        "#A a _ #B b | #A a x _ #B b | #A a _ #B b y | #A a x _ #B b y",
        "a | a _ #N _ x | a y | a y _ #N _ x",
        "a | a _ #N _ x | a _ #N _ y | a _ #N _ x y",
        "a | a _ #M _ x | a _ #N _ y | a _ #M _ x _ #N _ y",
        "#A a | #Z a | #A x a | #Z x a",
        "#A a b _ #B c | #A a _ #B b c | #A a b x _ #B c | #A a x _ #B b c",
        "#A a _ #B b c | #B b c _ #A a | #A a x _ #B b c y | #B b c y _ #A a x",
        "a b | a _ #N b | a b y | a _ #N b y",
        "-~Tools ~~a | -~Tools ~~a -~People ~~x | -~Tools ~~a ~~y | -~Tools ~~a ~~y -~People ~~x",
        "#T _ Nothing~yet. | #T _ x | #T _ y | #T _ x y",
        "a | a _ Prose. | a y | a y _ Prose.",
        "-~one -~two | -~one! -~two -~four | -~one -~two! -~five | -~one! -~two! -~four -~five",
        "One. Two. Three. | One! Two. Three. | One. Two. Three! | One! Two. Three!",
        "One. Two. Three. Four. | One. _ Two. Three. Four. | One. Two. Three. Four! | One. _ Two. Three. Four!",
        "a Label: b | a x Label: b | a y Label: b | a x y Label: b",
        "a | a x wrapped | a y as~well | a x wrapped y as~well",
        "a ~~More. | a x ~~More. | a y ~~More. | a < x = y > ~~More.",
        "a b c | a b2 c x | a b3 c y | a < b2 = b3 > c x y",
        "a b c | a c | a b2 c | a < = b2 > c",
        "a b c | a c | b2 a c | < = b2 > a c",
        "a b | x1 a b | a b x2 | < x1 = x2 > a b",
        " | a x1 | a x2 y | a < x1 = x2 > y",
        "-~npm a | -~pnpm a | -~yarn a | < -~pnpm = -~yarn > a",
        "One. Two. | One! Two. | One. Two! | < One! Two. = One. Two! >",
        "a | a x _ Mine. | a y _ Yours. | a x y _ < Mine. = Yours. >",
        "``` a ``` | ``` a x ``` | ``` a y ``` | ``` a < x = y > ```",
        "#A a #B #C | #A #B a #C | #A #B #C a | #A #B < a = > #C < = a >",
    ],
)
def test_an_index(case):
    base, ours, theirs, expected = (index(one).replace("!T", "# T") for one in case.split("|"))
    assert merged(base, ours, theirs) == expected
    assert ("<<<" in merged(base, theirs, ours)) == ("<<<" in expected)


@pytest.mark.parametrize(
    "line",
    ["| [{0}]({0}.md) | {1} |", "* [[{0}]]: {1}", "[{0}](./{0}.md) {1}", "1. [{0}]({0}.md) {1}", "- {0}.md: {1}"],
)
def test_other_forms_of_an_index_line(line):
    a, x, y, x2 = (line.format(*pair) + "\n" for pair in ("a1", "x1", "y1", "x2"))
    assert merged(a, a + x, a + y) == a + x + y
    assert CONFLICT.findall(merged(a, a + x, a + x2)) == [(x, x2)]


def test_a_row_of_links_that_each_side_shortened_is_a_conflict():
    a, b = "- [a](a.md)\n", "- [b](b.md)\n"
    assert merged("- [a](a.md), [b](b.md)\n", a, b) == f"<<<<<<< ours\n{a}=======\n{b}>>>>>>> theirs\n"


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_are_kept(end):
    base, ours, theirs, both = (index(one).replace("\n", end) for one in ("a", "a x", "a y", "a x y"))
    assert merged(base, ours, theirs) == both
    assert merged(base.rstrip(), ours.rstrip(), theirs.rstrip()) == both.rstrip()
    assert merged(index("a"), index("a x"), theirs) == both


def test_entries_keep_their_attributes():
    first, one, two = (f"- **claim**: {n} ^tr000000000{n}\n- **confidence**: high\n  - by: Ann\n" for n in "012")
    assert merged(first, first + one, first + two, "people.md") == first + one + two


def test_an_entry_that_both_sides_tagged_is_not_doubled():
    one, two = "- Tea ^tr0000000001\n", "- Tea ^tr0000000002\n"
    assert CONFLICT.findall(merged("- Tea\n", one, two, "CLAUDE.local.md")) == [(one, two)]


def test_notes_may_link_to_the_same_file():
    assert merged("", index("x1"), index("x2"), "2026-03-01.md") == index("x1 x2")


def edited(rng, words, new):
    words = list(words)
    for _ in range(rng.randrange(5)):
        topics = [word for word in words if word[0].islower()]
        action, place = rng.randrange(5), rng.randint(1, len(words))
        if action < 2 and new:
            words.insert(place, new.pop())
        elif topics:
            at = words.index(word := rng.choice(topics))
            words[at : at + 1] = [word[0] + rng.choice("12")] if action == 2 else []
            words[place:place] = [word] if action == 3 else []
    return words


def test_no_line_is_lost_doubled_or_brought_back():
    rng = random.Random(24)
    for _ in range(600):
        base = ["#A", *rng.sample([*"abcdef", "#B", "#C", "_", "_"], rng.randrange(11))]
        versions = base, *(edited(rng, base, rng.sample("uvwxyz", 4)) for _ in "12")
        text = merged(*(index(" ".join(words)) for words in versions))
        for side, choice in enumerate([r"\1", r"\2"]):
            found = re.findall(r"\[(\w)\].*cue(\d?)", CONFLICT.sub(choice, text))
            expected = []
            for topic in "abcdefuvwxyz":
                old, *new = ([word for word in words if word[0] == topic] for words in versions)
                expected += new[1 - side] if new[side] == old else new[side]
            assert sorted(map("".join, found)) == expected, versions


def records(**fields):
    return json.dumps(fields, indent=2) + "\n"


def topics(**fields):
    return records(format=1, topics=fields)


def test_records_merge_by_record_and_field_in_our_layout():
    base = '{\r\n\t"z": {"n": 1.10},\r\n\t"gone": {},\r\n\t"a": {"pinned": false}\r\n}'
    ours = base.replace("false", "true")
    theirs = '{"a": {"pinned": false, "mine": 1e2}, "z": {"n": 1.10}, "b": {"x": null}}'
    expected = '{\r\n\t"z": {"n": 1.10},\r\n\t"a": {"mine": 1e2, "pinned": true},\r\n\t"b": {"x": null}\r\n}'
    assert merged(base, ours, theirs, "metadata.json") == expected


def test_fields_with_one_right_answer_are_settled():
    early, late = "2026-03-01T12:00:00+09:00", "2026-03-01T09:00:00Z"
    one, two = (dict.fromkeys(["created_at", "last_reviewed_at", "snoozed_until"], date) for date in (early, late))
    sides = topics(a={**one, "kept": ["2", "3"]}), topics(a={**two, "kept": ["1", "2", "4"]})
    for ours, theirs in sides, sides[::-1]:
        record = json.loads(merged(topics(a={"kept": ["1", "2"]}), ours, theirs, "topics.json"))["topics"]["a"]
        assert sorted(record.pop("kept")) == ["2", "3", "4"]
        assert record == {**two, "created_at": early}


def test_a_conflict_of_records_has_both_values_and_all_else_merged():
    base = records(a={"tier": "working"}, b={"pinned": False})
    result = merge_file(
        "metadata.json", base, records(a={"tier": "archive"}), records(a={"tier": "register"}, b={"pinned": True}, c={})
    )
    assert result.conflicts == [
        "`tier` of `a` was set in two ways.",
        "`b` was removed on one side and changed on the other.",
    ]
    assert json.loads(CONFLICT.sub(r"\1", result.text)) == {"a": {"tier": "archive"}, "c": {}}
    assert json.loads(CONFLICT.sub(r"\2", result.text)) == {"a": {"tier": "register"}, "b": {"pinned": True}, "c": {}}
    problem = read_records(result.text).problem
    assert (problem.span.line, "git merge conflict" in problem.message) == (2, True)


@pytest.mark.parametrize(("theirs", "cause"), [("{oops\n", "not valid JSON"), (records(format=2), "not in format 1")])
def test_records_that_cannot_be_read_are_a_conflict(theirs, cause):
    result = merge_file("topics.json", topics(), ours := topics(a={"pinned": True}), theirs)
    assert [("their version" in one, cause in one) for one in result.conflicts] == [(True, True)]
    assert (CONFLICT.sub(r"\1", result.text), CONFLICT.sub(r"\2", result.text)) == (ours, theirs)
