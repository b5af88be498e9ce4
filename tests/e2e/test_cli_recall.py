import json

import pytest

from tests.support.files import ARCHIVE, CONFIG, WORKING, A, B, C, record, tree, write, write_records

PEOPLE = "memory/registers/people.md"
TOKEN = "ghp_" + "a1B2" * 9


def topic_file(topic, description, body):
    return f"---\ntopic: {topic}\ndescription: {description}\n---\n{body}"


@pytest.fixture
def clacky(home):
    return home / ".clacky/memories"


@pytest.fixture
def hits(recall):
    return lambda *arguments: json.loads(recall("search", *arguments, "--json").stdout)["hits"]


def test_search_covers_every_tier_and_writes_nothing(hits, root, clacky):
    write(
        root,
        {
            WORKING: f"# Drinks\n<!-- kombucha -->\n- [kombucha]\n- Likes kombucha <!-- hidden --> ^{A}\n",
            "memory/daily/2026-03-01.md": f"Brewed kombucha\nall day.\n\n* more kombucha ^{A}\n",
        },
    )
    write(clacky, {"tea.md": topic_file("Tea", "Hot drinks", "\nNo kombucha after six.\n")})
    before = tree(root), tree(clacky)
    found = {(hit["tier"], hit["line"]): hit for hit in hits("kombucha")}
    assert sorted(found) == [("daily", 1), ("daily", 4), ("topic", 6), ("working", 4)]
    entry = {"path": str(root / WORKING), "text": "Likes kombucha", "heading": "Drinks", "id": A, "status": "active"}
    assert found["working", 4].items() >= entry.items()
    assert found["daily", 4]["id"] is None
    assert (hits("hidden"), len(hits("kombucha", "--limit", 2))) == ([], 2)
    assert (tree(root), tree(clacky)) == before


def test_superseded_and_archived_entries_rank_last_and_stay_out_of_topic(recall, hits, root):
    write(
        root, {ARCHIVE: f"- Deploy on Fridays ^{A}\n", PEOPLE: f"- Deploy on Fridays ^{B}\n- Deploy on Fridays ^{C}\n"}
    )
    write_records(root, **{B: record(status="superseded")})
    first, *others = hits("deploys")
    assert (first["id"], {hit["status"] for hit in others}) == (C, {"archived", "superseded"})
    assert "[superseded]" in recall("search", "deploys").stdout
    assert [hit["id"] for hit in json.loads(recall("topic", "deploy", "--json").stdout)["entries"]] == [C]


def test_an_entry_that_was_moved_back_from_the_archive_is_live(hits, root):
    write(root, {WORKING: f"- green tea ^{A}\n- black tea ^{B}\n"})
    write_records(root, **{A: record(status="archived", tier="archive"), B: record(status="archived")})
    assert {hit["id"]: hit["status"] for hit in hits("tea")} == {A: "active", B: "archived"}


def test_topic_prints_bodies_as_written_and_then_entries(recall, root, clacky):
    write(root, {PEOPLE: f"# Team\n## Rollbacks\n- Ana approves every rollback ^{A}\n## Lunch\n- Noon\n"})
    body = "Steps:\n\n1.  Revert <!-- quickly -->\n"
    write(
        clacky,
        {"a.md": topic_file("Rollback", "Undoing a release", body), "b.md": topic_file("Tea", "Drinks", "rollback")},
    )
    result = recall("topic", "rollback")
    assert result.stderr == ""
    assert result.stdout == (
        f"## Recalled Memories: rollback\n\n### Rollback\n\n{body}\n"
        "### registers/people.md\n\n**Rollbacks**\n- Ana approves every rollback\n"
    )


def test_topic_with_nothing_to_say(recall, root, clacky):
    assert recall("topic", "tea").stdout == "No long-term memories found.\n"
    write(clacky, {"a.md": topic_file("Rollback", "Undoing a release", "Revert.\n")})
    result = recall("topic", "green tea")
    assert (result.returncode, result.stdout) == (0, "No relevant memories found for: green tea\n")


def test_topic_says_how_many_files_the_limit_kept_out(recall, clacky):
    write(clacky, {f"{n}.md": topic_file("Rollback", "Undoing a release", "Revert.\n") for n in range(3)})
    result = recall("topic", "rollback", "--limit", 1)
    assert result.stdout.count("###") == 1
    assert "2 more relevant files" in result.stderr


def test_a_topic_without_a_header_goes_by_its_heading_and_name(recall, tmp_path, clacky):
    write(clacky, {"a.md": topic_file("Rollback", "The default folder", "")})
    folder = write(tmp_path / "notes", {"a.md": "# Rollback\nRevert.\n", "green-tea.md": "Two minutes.\n"})
    for task, topic in ("rollback", "Rollback"), ("green tea", "green-tea"):
        answer = json.loads(recall("topic", task, "--memories", folder, "--json").stdout)
        assert [(one["topic"], one["path"].startswith(str(folder))) for one in answer["topics"]] == [(topic, True)]


def test_a_long_body_is_read_whole_and_shortened(recall, clacky):
    filler = "".join(f"Paragraph {n} is about gardening and nothing else at all.\n\n" for n in range(4000))
    write(clacky, {"a.md": topic_file("Rollback", "Undoing a release", f"{filler}A rollback needs two approvals.\n")})
    output = recall("topic", "rollback").stdout
    assert "[…]" in output
    assert output.endswith("A rollback needs two approvals.\n")
    assert len(output) < 4100


def test_excluded_and_unreadable_files_are_not_recalled(recall, root, clacky):
    write(root, {WORKING: "- tea\n", PEOPLE: b"- tea \xe9\n", CONFIG: 'exclude = ["private*", "CLAUDE.local.md"]'})
    write(clacky, {"private-tea.md": topic_file("Tea", "Drinks", "tea\n")})
    result = recall("search", "tea")
    assert (result.returncode, result.stdout) == (0, "")
    assert f"{root / PEOPLE} is not valid UTF-8" in result.stderr


def test_secrets_are_masked(recall, root, clacky):
    write(root, {WORKING: f"# CI {TOKEN}\n- The deploy token is {TOKEN}\n"})
    write(clacky, {"a.md": topic_file(f"Deploy token {TOKEN}", "For CI", f"Use {TOKEN} to deploy.\n")})
    for command in "search", "topic":
        output = recall(command, "deploy token", "--json").stdout
        assert "The deploy token is" in output
        assert TOKEN[4:] not in output


def test_a_query_over_the_limit_is_refused(recall):
    result = recall("search", "a" * 10_001)
    assert (result.returncode, "10,000" in result.stderr) == (2, True)


def test_an_id_finds_its_entry_before_any_mention(hits, root):
    write(root, {WORKING: f"- green tea ^{A}\n", "memory/daily/2026-03-01.md": f"Kept ^{A} today.\n"})
    for query in A, f"^{A}":
        assert [hit["id"] for hit in hits(query)] == [A, None]


def test_a_fence_that_a_topic_leaves_open_is_closed(recall, clacky):
    write(clacky, {"a.md": topic_file("Rollback", "Undoing a release", "````sh\nmake rollback\n")})
    assert recall("topic", "rollback").stdout.endswith("make rollback\n````\n")


def test_recall_says_when_exclusions_are_unknown(recall, root):
    write(root, {WORKING: "- tea\n", CONFIG: 'exclude = ["a.md"]\nbudget ='})
    assert f"{root / CONFIG} cannot be used" in recall("topic", "tea").stderr


def test_an_entry_as_long_as_a_topic_is_shortened_like_one(recall, root):
    write(root, {WORKING: "- Rollbacks need care.\n" + "  - a detail of no importance at all\n" * 2000})
    output = recall("topic", "rollback").stdout
    assert "- Rollbacks need care." in output
    assert len(output) < 4100


def test_a_query_may_start_with_a_dash_or_be_empty(hits, root):
    write(root, {WORKING: "- Never push with --force\n"})
    assert [len(hits(query)) for query in ("--force push", "- push", "")] == [1, 1, 0]
