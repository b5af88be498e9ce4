import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recall_ls.core.text.measure import TOPIC_TOKENS, tokens
from recall_ls.search.excerpts.shorten import shorten, shorten_topic
from recall_ls.search.excerpts.snippets import GAP
from tests.search.support import subject

FILLER = [f"Note {number}: the office kitchen is cleaned and the shelves are dusted." for number in range(150)]
NEEDLE = "The signing certificate expires in spring."


def with_needle(separator, needle=NEEDLE):
    return separator.join([*FILLER[:100], needle, *FILLER[100:]])


def hides_what_follows(text):
    return not MarkdownIt().render(f"{text}\n\nend").endswith("<p>end</p>\n")


def test_a_body_within_its_budget_is_unchanged(engine):
    body = "word\r\n" * (TOPIC_TOKENS * 4 // 6)
    assert engine.shorten(body, "other") is body


@pytest.mark.parametrize(
    "body",
    [
        with_needle("\n\n"),
        "- " + with_needle("\n- "),
        with_needle("\n"),
        with_needle(" "),
        with_needle("\r\n\r\n"),
        "```text\n" + with_needle("\n") + "\n```",
        "~~~~\n" + with_needle("\n~~~\n"),
        "- item\n\n  ```\n  " + with_needle("\n  ") + "\n  ```",
        "字" * 3000 + NEEDLE + " " + "字" * 3000,
        "x" * 9000 + " " + NEEDLE,
    ],
    ids="paragraphs list lines one-line crlf fence open-fence nested-fence cjk one-word".split(),  # noqa: SIM905
)
def test_keeps_what_matters_and_fills_the_budget(engine, body):
    short = engine.shorten(body, "signing certificate")
    assert NEEDLE in short
    assert GAP in short
    assert 0.85 * TOPIC_TOKENS < tokens(short) <= TOPIC_TOKENS
    assert not hides_what_follows(short)
    assert short.count("\n") == short.count("\r\n") or "\r" not in body


def test_a_topic_keeps_what_fits_by_meaning(hybrid, keyword):
    body = with_needle(
        "\n\n",
        "We ship on Tuesdays, once stand-up ends, reviews pass, support agrees and Ana gives word.",
    )
    topic = subject("Release day", "When a release goes out", *body.split("\n\n"))

    def shortened(engine):
        [match] = engine.relevant([], [topic], "which day is the release?").topics
        return shorten_topic(body, topic, match.passages)

    assert "Tuesdays" in shortened(hybrid)
    assert "Tuesdays" not in shortened(keyword)


def test_a_piece_brings_its_heading_and_a_short_fence_stays_whole(engine):
    fence = "```sh\nrenew --certificate\n\nreload\n```"
    short = engine.shorten(with_needle("\n\n", f"## Upkeep\n\n{fence}\n\n## Other"), "certificate")
    assert f"## Upkeep\n\n{fence}" in short


def test_with_nothing_to_go_by_the_start_stays(keyword):
    short = keyword.shorten("\n\n".join(FILLER), "zebra")
    assert short.startswith("\n\n".join(FILLER[:40]))
    assert short.endswith(GAP)
    assert short.count(GAP) == 1


def test_the_order_stays_and_every_gap_is_marked():
    short = shorten("\n\n".join(FILLER), lambda pieces: [number % 3 for number in range(len(pieces))])
    parts = short.split("\n\n")
    kept = [FILLER.index(part) for part in parts if part != GAP]
    assert kept == sorted(kept)
    expected = []
    for number, text in enumerate(FILLER):
        if number in kept or expected[-1:] != [GAP]:
            expected.append(text if number in kept else GAP)
    assert parts == expected


_LINES = ["", "text", "# Head", "===", "- item", "  - sub", "```", "````py", "~~~", "  ```", "- ```", "> ```", "> q"]
_LINES += ["<!--", "-->", "    code", "long words. " * 50, "茶" * 130, "a ``` b " * 70]


@given(st.lists(st.sampled_from(_LINES), min_size=8, max_size=60), st.randoms(use_true_random=False))
def test_any_body_fits_and_leaves_nothing_open(lines, rng):
    body = "\n".join([*lines, "tail " * 300])
    short = shorten(body, lambda pieces: [rng.random() for _ in pieces], budget=300)
    assert tokens(short) <= 300
    assert not hides_what_follows(short)
    assert MarkdownIt().render(short).count(f"<p>{GAP}</p>") == short.count(GAP) > 0
