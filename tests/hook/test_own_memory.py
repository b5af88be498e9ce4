"""Each assistant is given its own memory, without what it loads anyway."""

import re
from functools import partial

import pytest

from tests.support.files import write, write_settings
from tests.support.folder import memory as topic
from tests.support.hosts import (
    LONG_SUMMARY,
    codex_folder,
    copilot_repo_folder,
    copilot_user_folder,
    gemini_folder,
    task_group,
    vscode_folder,
)

PROMPT = "How do I deploy the invoice service to staging?"


def fact(word):
    return f"Deploy the invoice service to staging with `make MARK{word}`."


@pytest.fixture
def ask(send):
    return partial(send, "UserPromptSubmit", prompt=PROMPT)


def marks(text):
    return sorted(set(re.findall(r"MARK(\w+)", text)))


@pytest.mark.parametrize(
    ("host", "given"),
    [("claude-code", ["claude"]), ("gemini-cli", ["gemini"]), ("codex", ["codex"]), ("qwen-code", []), ("other", [])],
)
def test_no_assistant_gets_another_s_folder(root, home, memory, ask, host, given):
    write(memory, {"deploy.md": topic("deploy", fact("claude"))})
    gemini_folder(home, root, {"MEMORY.md": f"- {fact('index')}\n- [Deploy](deploy.md)\n", "deploy.md": fact("gemini")})
    codex_folder(
        home, {"memory_summary.md": f"v1\n\n- {fact('summary')}\n", "MEMORY.md": task_group(root, fact("codex"))}
    )
    copilot_repo_folder(vscode_folder(home), root, {"deploy.md": fact("repo")})
    copilot_user_folder(vscode_folder(home), {"deploy.md": fact("user")})
    assert marks(ask(host)) == given


@pytest.mark.parametrize(("link", "target"), [("memory", ""), ("memory/deploy.md", "raw_memories.md")])
def test_a_link_does_not_pass_codex_s_memory_off_as_the_project_s(root, home, ask, link, target):
    folder = codex_folder(home, {"MEMORY.md": f"- {fact('codex')}\n", "raw_memories.md": fact("raw")})
    write_settings(f"follow_links = ['{folder}']")
    (root / ".claude" / link).parent.mkdir(parents=True)
    (root / ".claude" / link).symlink_to(folder / target)
    assert marks(ask("gemini-cli")) == []


def test_gemini_in_a_subfolder_gets_the_facts_that_it_loads_only_at_the_top(root, home, ask):
    gemini_folder(home, root, {"MEMORY.md": f"- {fact('index')}\n"})
    write(root, {"src/a.py": ""})
    assert marks(ask("gemini-cli", cwd=str(root / "src"))) == ["index"]


@pytest.mark.parametrize(
    ("cwd", "is_given"),
    [
        ("{root}", True),
        ("`{root}/src`", True),
        ("/work/blog and cwd={root} (two checkouts)", True),
        ("\\\\?\\{root}, /work/blog", True),
        ("{root.parent}", True),
        ("{root.parent}/*", True),
        ("~/.codex/worktrees/46ec/{root.name}", True),
        ("any CI/CD workflow", True),
        ("/work/blog", False),
        ("C:\\work\\blog", False),
        ("~/blog", False),
        ("{root}-api", False),
        ("{root} copy", False),
        ("{root.parent}/blog", False),
    ],
)
def test_codex_gets_the_task_groups_that_apply_here(root, home, ask, cwd, is_given):
    groups = task_group("/work/other", fact("other")) + task_group(cwd.format(root=root), fact("this"))
    codex_folder(home, {"MEMORY.md": groups})
    added = ask("codex")
    assert marks(added) == ["this"] * is_given
    assert not re.search("rollout|applies_to|invoice, staging", added)


def test_one_process_gives_each_project_its_own_task_groups(root, home, ask):
    blog = write(root.parent / "blog", {".git/HEAD": ""})
    codex_folder(home, {"MEMORY.md": task_group(root, fact("shop")) + task_group(blog, fact("blog"))})
    assert [marks(ask("codex", cwd=str(at), session_id=at.name)) for at in (root, blog)] == [["shop"], ["blog"]]


@pytest.mark.parametrize(("line", "is_given"), [(50, False), (200, True), (350, False)])
def test_codex_gets_only_the_lost_middle_of_its_summary(home, ask, send, line, is_given):
    codex_folder(home, {"memory_summary.md": LONG_SUMMARY.replace(f"Line {line}.", fact("summary"))})
    assert send("SessionStart", "codex", source="startup") == ""
    assert marks(ask("codex")) == ["summary"] * is_given


def test_what_the_summary_says_of_another_project_stays_out(home, ask):
    text = LONG_SUMMARY.replace("- Line 200.", f"### /work/blog\n\n#### 2026-03-10\n\n- {fact('blog')}")
    codex_folder(home, {"memory_summary.md": text})
    assert ask("codex") == ""


def test_codex_gets_nothing_while_its_memory_is_off(root, home, ask, send):
    codex_folder(home, {"MEMORY.md": task_group(root, fact("codex"))}, config="")
    assert send("SessionStart", "codex", source="startup") == ask("codex") == ""
