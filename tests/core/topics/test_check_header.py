import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.text.lines import split_lines
from tests.core.topics.folders import CLACKY, CLAUDE_CODE, check, fixed, placed


def with_fields(fields):
    return f"---\nname: tea\ntopic: Tea\n{fields}\n---\nBody\n"


def loaded(text):
    lines = split_lines(text)
    return yaml.safe_load("\n".join(lines[1 : lines.index("---", 1)]))


@pytest.mark.parametrize("host", [CLAUDE_CODE, CLACKY], ids=lambda host: host.id)
@pytest.mark.parametrize(
    "fields",
    [
        "description: C# notes",
        "description: Tea  # set apart, so meant as a comment",
        "description: See https://example.com/a#b, at 10:30",
        "description: It's the user's \"usual\" [green] tea & more!",
        'description: "Releases: PR #4" # a comment',
        "description: >\n  Releases: PR #4\n  # and more",
        "description: Wraps\n  onto a second line",
        "description: 我喜欢喝绿茶：不加糖",
        "description: Tea\ntype: user",
        "description: Tea\ntype: user  # one of four",
        "description: Tea\nmetadata: \n  node_type: memory\n  type: feedback",
        "description: Tea\nmetadata: #host's own\n  type: feedback",
        "# a comment\n\ndescription: Tea\ntags: [a, b]\nmore:\n- a\n- b: c",
        "description: Since 2026-01-02\nupdated_at: '2026-01-02'\nversion: 1.2.3\nbuild: 2026-13-45",
    ],
)
def test_a_well_formed_header_is_clean(host, fields):
    assert check(with_fields(fields), host) == []


@pytest.mark.parametrize(
    ("value", "code", "meant"),
    [
        ("broke in release #4", "cut-value", None),
        ("#4 broke it", "cut-value", None),
        ("use # for comments", "cut-value", None),
        ('😀 "C:\\x"\t#4', "cut-value", None),
        ("!important rules", "cut-value", None),
        ("Releases: check first", "invalid-frontmatter", None),
        ("Releases: see #4", "invalid-frontmatter", None),
        ("Ends with:", "invalid-frontmatter", None),
        ('"Stray', "invalid-frontmatter", None),
        ('"Ship it" means deploy', "invalid-frontmatter", None),
        ('"a" or "b"', "invalid-frontmatter", None),
        ('"Says "no" often"', "invalid-frontmatter", 'Says "no" often'),
        ("'It's fine'", "invalid-frontmatter", "It's fine"),
        ('"In C:\\Users"', "invalid-frontmatter", "In C:\\Users"),
        ("`make` first", "invalid-frontmatter", None),
        ("@acme/ui rules", "invalid-frontmatter", None),
        ("**Never** on Friday", "invalid-frontmatter", None),
        ("[draft] notes", "invalid-frontmatter", None),
        ("- a dash", "invalid-frontmatter", None),
        ("A bell\x07 rings", "invalid-frontmatter", None),
        ("Releases: check\n  first", "invalid-frontmatter", "Releases: check first"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_value_that_needs_quotes_gets_one_finding_and_its_fix(value, code, meant, line_end):
    text = with_fields(f'description: {value}\ntype: "user"').replace("\n", line_end)
    (finding,) = check(text)
    assert placed([finding]) == [(code, 4)]
    assert finding.fixes[0].automatic
    after = fixed(text, finding)
    assert loaded(after) == {"name": "tea", "topic": "Tea", "description": meant or value, "type": "user"}
    assert after.count(line_end) == text.count(line_end)
    assert check(after) == []


def test_two_stray_quotes_do_not_swallow_a_field():
    text = '---\nname: "tea\ndescription: Green"\n---\n'
    (finding,) = check(text)
    assert placed([finding]) == [("invalid-frontmatter", 2)]
    assert set(loaded(fixed(text, finding))) == {"name", "description"}


@pytest.mark.parametrize(
    ("fields", "line", "words"),
    [
        ("stray words\ndescription: Tea", 4, "not valid YAML"),
        ("description: One\ndescription: Two", 5, "repeats a key"),
        ("metadata:\n\ttype: user", 5, "not valid YAML"),
        ("description:\n\tTea", 5, "not valid YAML"),
        ("description: Tea\n  type: user", 5, "not valid YAML"),
        ('description: "Tea"\n sessionId: 1', 5, "not valid YAML"),
        ("a: &a [x, x]\nb: [*a, *a]", 5, "alias"),
        ("a: " + "[" * 20_000, 4, "32 levels"),
        ("a: " + "x" * 66_000, 1, "64 KiB"),
        ("a: " + "茶" * 22_000, 1, "64 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_faults_are_named_on_their_line_with_no_missing_field(fields, line, words):
    (finding,) = check(with_fields(fields))
    assert placed([finding]) == [("invalid-frontmatter", line)]
    assert words in finding.message
    assert not finding.fixes


@pytest.mark.parametrize("body", ["", "\n", "\nWords\n", "\n\nWords\n\n---\n\nMore\n"])
def test_an_unclosed_header_is_closed_below_its_fields(body):
    text = f"---\nname: tea\ndescription: Green{body}"
    (finding,) = check(text)
    assert placed([finding]) == [("invalid-frontmatter", 1)]
    assert fixed(text, finding) == f"---\nname: tea\ndescription: Green\n---{body}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Tea\n\nGreen: hot.\n", '---\nname: tea\ndescription: "Green: hot."\n---\n# Tea\n\nGreen: hot.\n'),
        ("", "---\nname: tea\ndescription: tea\n---\n"),
        ("---\r\nname: t\r\n---\r\n- Hot", "---\r\nname: t\r\ndescription: Hot\r\n---\r\n- Hot"),
        ("---\ndescription: >\n  Hot\n---\n", "---\nname: tea\ndescription: >\n  Hot\n---\n"),
        ("---\nname: t\ndescription:\n---\nHot", "---\nname: t\ndescription: Hot\n---\nHot"),
        ('---\nname: t\ndescription: ""\n---\nHot', "---\nname: t\ndescription: Hot\n---\nHot"),
        ("---\nname: t\ndescription: # to do\n---\nHot", '---\nname: t\ndescription: "Hot" # to do\n---\nHot'),
        ("---\nName: t\ndescription: Hot\n---\n", "---\nname: t\ndescription: Hot\n---\n"),
    ],
)
def test_a_missing_field_is_added_once(before, after):
    (finding,) = check(before)
    assert finding.code == "missing-field"
    assert not finding.fixes[0].automatic
    assert fixed(before, finding) == after
    assert check(after) == []


def test_each_host_has_its_own_title_key():
    text = "---\nname: Tea\ndescription: Green\n---\n"
    (finding,) = check(text, CLACKY)
    assert loaded(fixed(text, finding))["topic"] == "Tea"
    assert placed(check(text.replace("name", "topic"))) == [("missing-field", 1)]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_stacked_headers_are_joined_only_if_no_value_is_lost(gap):
    text = f"---\nname: tea\n---\n{gap}---\ndescription: Green\n---\nBody"
    (finding,) = check(text)
    assert placed([finding]) == [("invalid-frontmatter", 4 + len(gap))]
    assert fixed(text, finding) == "---\nname: tea\ndescription: Green\n---\nBody"
    (clash,) = check(text.replace("description", "name"))
    assert (clash.code, clash.fixes) == ("invalid-frontmatter", ())


@pytest.mark.parametrize("body", ["---\nWords\n---\n", "```\n---\nname: x\n---\n```\n", "Words\n\n---\nname: x\n---\n"])
def test_rules_and_examples_in_the_body_are_no_second_header(body):
    assert check(f"---\nname: tea\ndescription: Green\n---\n{body}") == []


@pytest.mark.parametrize(
    "date", ["2026-01-02", "2026-1-2", "2026-01-02T09:30:00Z", "2026-01-02 09:30:00 +0800", ":symbol"]
)
@pytest.mark.parametrize("form", ["updated_at: {}", "updated_at: {} # note", "seen:\n  - {}"])
def test_clacky_drops_a_header_with_an_unquoted_date(date, form):
    text = with_fields("description: Tea\n" + form.format(date))
    (finding,) = check(text, CLACKY)
    assert finding.code == "host-ignores-header"
    assert finding.fixes[0].automatic
    assert fixed(text, finding) == text.replace(date, f'"{date}"')
    assert check(text, CLAUDE_CODE) == []


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-16-le", "\n"), ("utf-8", "\r\n")])
def test_clacky_drops_a_header_with_a_bom_or_crlf(encoding, line_end):
    text = with_fields("description: Tea").replace("\n", line_end)
    (finding,) = check(text, CLACKY, encoding)
    assert finding.code == "host-ignores-header"
    (fix,) = finding.fixes
    assert (fix.change.after, fix.change.encoding, fix.automatic) == (text.replace("\r", ""), "utf-8", False)
    assert check(text, CLAUDE_CODE, encoding) == []


def test_crlf_does_no_harm_on_windows_or_in_the_body():
    text = with_fields("description: Tea")
    assert check(text.replace("\n", "\r\n"), CLACKY, windows=True) == []
    assert check(text + "More\r\n", CLACKY) == []


@pytest.mark.parametrize(
    ("form", "after"),
    [("\n\n---\n{}---\n", ""), ("# Tea\n---\n{}---\n", "# Tea\n"), ("---\n{}...\n", ""), ("--- \n{}---\n", "")],
)
def test_a_header_that_the_host_does_not_find_is_put_right(form, after):
    fields = "topic: Tea\ndescription: Green\n"
    text = form.format(fields) + "Body"
    (finding,) = check(text, CLACKY)
    assert finding.code == "host-ignores-header"
    assert fixed(text, finding) == f"---\n{fields}---\n{after}Body"


def test_a_long_body_is_reported_only_for_a_host_that_shortens_it():
    header = "---\nname: tea\ntopic: Tea\ndescription: Green\n---\n\n"
    assert check(header + "x" * 4000 + "\n", CLACKY) == check(header + "x" * 4001) == []
    assert [placed(check(header + body, CLACKY)) for body in ("x" * 4001, "茶" * 1001)] == [[("long-topic", 1)]] * 2


MARKS = [*" :#\"'-[]{},&*!|>%@`\\?\té😀", ": ", " #", "2026-01-02"]
values = st.lists(st.sampled_from(MARKS), max_size=3).map("".join)


@settings(max_examples=400)
@given(st.lists(st.tuples(values, values, values), min_size=3, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_automatic_fixes_end_in_yaml_and_lose_no_field_word_or_line(marks, line_end):
    keys = ["topic", "description", "note"]
    lines = [f"{key}: {a}{key}A{b}{key}B{c}" for key, (a, b, c) in zip(keys, marks, strict=True)]
    body = "---\nBody: as it was #1\n"
    text = before = "\n".join(["---", *lines, body]).replace("\n", line_end)
    for _ in range(8):
        findings = check(text, CLACKY, windows=True)
        automatic = [finding for finding in findings if finding.fixes and finding.fixes[0].automatic]
        if not automatic:
            break
        text = fixed(text, automatic[0])
    assert [finding for finding in findings if finding.code != "missing-field"] == []
    assert text.endswith(body.replace("\n", line_end))
    assert text.count(line_end) == before.count(line_end)
    assert [field.path[0] for field in read_header(text).fields if len(field.path) == 1] == keys
    for key, line in zip(keys, split_lines(text)[1:], strict=False):
        assert f"{key}A" in line
        assert f"{key}B" in line


LINES = ["---", "---", "...", "", "# T", "name: a", "Topic: b", "description:", "description: c: d", "  e", "- f", "g"]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(LINES), max_size=8),
    st.sampled_from([CLAUDE_CODE, CLACKY]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_every_fix_keeps_the_words_and_the_fixes_come_to_an_end(lines, host, line_end):
    text = line_end.join(["---", *lines])
    for _ in range(10):
        fixable = [finding for finding in check(text, host) if finding.fixes and finding.fixes[0].edits]
        if not fixable:
            break
        after = fixed(text, fixable[0])
        assert all(after.lower().count(letter) >= text.lower().count(letter) for letter in "abcdefg")
        text = after
    assert not fixable
