import json

import pytest

from recall_ls.core.hosts import qwen_code
from tests.core.topics.folders import check, fixed, placed
from tests.support.files import write
from tests.support.markers import expect
from tests.support.stores import check as check_project
from tests.support.topics import commit, git, make_repository

INDEX = "=== .claude/memory/MEMORY.md\n- [Tea](tea.md)\n=== .claude/memory/tea.md\n"


def headed(lines):
    return f"---\nname: tea\ndescription: On tea\ntype: user\ntriggers:\n{lines}\n---\nBody.\n"


def codes(kind, text):
    return [one.code for one in check(headed(f"  {kind}: [{json.dumps(text, ensure_ascii=False)}]"))]


def test_what_yaml_does_not_read_as_a_trigger(root):
    lines = """\
  pathes: [a, b] << invalid-trigger
  guards:
  commands: []
  paths:
    nested: [a] << invalid-trigger
  errors:
    - error: no space << invalid-trigger
    - [a, b] << invalid-trigger
    - "" << invalid-trigger
    - !important << invalid-trigger
    - 404"""
    expect(root, INDEX + headed(lines))


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("commands", ["foo.*bar", "^x$", "^git push", r"rm\s+-rf", "x" * 201]),
        ("errors", ["module .* not found", r"line \d+", "(?i)timeout"]),
        ("words", ["deploy|release", r"\bship\b"]),
        ("paths", [r"^src/.*\.py$", "*.{ts,tsx}", r"src\app", "a[b", "app/[user-id]/a", "#a", "a\\", "*a*b*c*d*e*"]),
    ],
)
def test_a_sure_fault_is_a_warning(kind, texts):
    assert {text: codes(kind, text) for text in texts} == {text: ["invalid-trigger"] for text in texts}


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (
            "commands",
            ["rm *.*", "cp .* out", "ps aux | less", "echo $?", "grep -r foo.*bar", "[ -f x ]", r"dir C:\work"],
        ),
        (
            "errors",
            ["^M: bad interpreter", "[Errno 28]", "import java.util.*;", "SELECT t.* FROM", "usage: x (up|down)"],
        ),
        ("errors", ["*** No rule to make target", "must match ^[a-z]+$", "TS2345", "cannot read $HOME"]),
        ("words", ["C++", "CI", "S3", "部署", "ssh", "ship it", "a | b"]),
        ("guards", ["npm", "git push"]),
        ("paths", ["**/*.py", "app/(auth)/**", r"app/\[id\].tsx", "{{name}}/a", "routes/$id.tsx", "*.[ch]", ".*rc"]),
    ],
)
def test_real_wording_is_no_finding(kind, texts):
    assert [text for text in texts if codes(kind, text)] == []


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("paths", ["*", "**", "**/*", "/**", "*.*"]),
        ("words", ["the", "go", "IT", "的"]),
        ("commands", ["git", "cd", "-f"]),
        ("guards", ["rm"]),
        ("errors", ["Error:", "failed"]),
    ],
)
def test_what_comes_up_all_the_time_is_broad(kind, texts):
    assert {text: codes(kind, text) for text in texts} == {text: ["broad-trigger"] for text in texts}


def test_the_first_trigger_past_the_limit_is_marked():
    assert placed(check(headed("\n".join(f"- word{n}" for n in range(70))))) == [("invalid-trigger", 70)]


def test_fixes_keep_what_was_meant():
    text = headed("  file: [a.py]")
    assert fixed(text, *check(text)) == headed("  paths: [a.py]")
    text = headed('  paths: [*.tf, "a, b", src/**]  # mine')
    (finding,) = check(text)
    assert not finding.fixes[0].automatic
    assert fixed(text, finding) == headed('  paths: ["*.tf", "a, b", "src/**"]  # mine')
    assert placed(check(text, qwen_code.HOST)) == [("invalid-trigger", 5)]


def test_patterns_are_held_against_the_project(root):
    make_repository(root)
    commit(root, {f"src/{n}.py": "" for n in range(60)} | {".gitignore": ".env\ndist/\nlocal/\n", "app/[id].tsx": ""})
    write(root, {"new.txt": "", "local/notes.org": ""})
    make_repository(write(root / "vendor/lib", {"lib.c": ""}))
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/absent")
    lines = """\
  paths:
    - src/1.py
    - vendor/absent/**
    - "*.py" << broad-trigger
    - new.txt
    - "*.org"
    - .env
    - dist
    - dist/**/*.js
    - vendor/lib/*.c
    - .git/hooks/*
    - app/\\[id\\].tsx
    - app/[id].tsx << unmatched-trigger
    - ../other/** << unmatched-trigger
    - lib/*.py << unmatched-trigger
  guards: [make clean]"""
    expect(root, INDEX + headed(lines))
    commit(root, {".claude/memory/tea.md": headed('  paths: ["*.py", "!src/"]\n  guards: [make clean, make all]')})
    assert [one.code for _, one in check_project(root)] == ["ignored-guard"]


def test_nothing_is_unmatched_where_the_files_are_unknown(root, home):
    expect(root, INDEX + headed("  paths: [gone.py]"))  # Git cannot read this repository.
    make_repository(root)
    commit(root, {"a.py": ""})
    write(home, {".qwen/memories/tea.md": headed("  paths: [gone.py]")})
    assert [(path.parent.name, one.code) for path, one in check_project(root)] == [("memory", "unmatched-trigger")]
