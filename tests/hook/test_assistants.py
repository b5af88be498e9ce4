"""What differs in Codex, Gemini CLI and Qwen Code. Their transcripts are cut down from real ones."""

import json

import pytest

from tests.support.files import write
from tests.support.topics import topic, triggered

FACT, DEPLOY = "Run the migrations by hand first", "deploy the shop to staging"
IMPORT = "@.claude/memory/deploys.md\n"
PROMPTS = {"gemini-cli": "BeforeAgent"}


@pytest.fixture(autouse=True)
def memory(root):
    files = {
        "deploys.md": topic("deploys", "How to deploy to staging", f"{FACT}.\n"),
        "kiln.md": triggered("kiln", "Notes", "Mind the kiln.\n", words=["bisque"], errors=["too hot"]),
    }
    return write(root / ".claude/memory", files)


@pytest.fixture
def record(home):
    """Adds records to a transcript, and returns its path."""

    def add(*records, name="chats/one.jsonl"):
        (path := home / name).parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(one)}\n" for one in records)
        return str(path)

    return add


def names(value):
    return f'// Mine\n{{"context": {{"fileName": {json.dumps(value)}}}}}'


@pytest.mark.parametrize(
    ("assistant", "in_project", "in_home", "is_loaded"),
    [
        ("claude-code", {"AGENTS.md": IMPORT}, {".claude/CLAUDE.md": "Mine"}, True),
        ("claude-code", {"AGENTS.md": IMPORT, "CLAUDE.local.md": "Mine"}, {}, False),
        ("codex", {"AGENTS.md": IMPORT}, {}, False),
        ("codex", {}, {".codex/config.toml": 'project_doc_fallback_filenames = [".claude/memory/deploys.md"]'}, True),
        ("codex", {}, {".codex/config.toml": "project_doc_fallback_filenames = ["}, False),
        ("gemini-cli", {"AGENTS.md": IMPORT}, {}, False),
        ("gemini-cli", {"AGENTS.md": IMPORT}, {".gemini/settings.json": names("AGENTS.md")}, True),
        ("gemini-cli", {"GEMINI.md": IMPORT, ".gemini/settings.json": names(["AGENTS.md"])}, {}, True),
        ("gemini-cli", {"GEMINI.md": IMPORT, ".gemini/settings.json": '{"fileName'}, {}, True),
        ("gemini-cli", {"../GEMINI.md": "@project/.claude/memory/deploys.md"}, {}, False),
        ("qwen-code", {"AGENTS.md": IMPORT}, {}, True),
        ("qwen-code", {"AGENTS.md": IMPORT}, {".qwen/settings.json": names("QWEN.md")}, False),
        ("qwen-code", {".qwen/QWEN.local.md": "@../.claude/memory/deploys.md"}, {}, True),
    ],
)
def test_memory_is_withheld_only_from_one_that_loads_it(send, root, home, assistant, in_project, in_home, is_loaded):
    write(root, in_project)
    write(home, in_home)
    assert (FACT not in send(PROMPTS.get(assistant, "UserPromptSubmit"), assistant, prompt=DEPLOY)) == is_loaded


def test_gemini_cli_s_variable_moves_its_settings(send, root, home, monkeypatch):
    write(root, {"AGENTS.md": IMPORT})
    monkeypatch.setenv("GEMINI_CLI_HOME", str(write(home / "other", {".gemini/settings.json": names("AGENTS.md")})))
    assert send("BeforeAgent", prompt=DEPLOY) == ""


def test_gemini_cli_gets_memory_again_only_if_a_compression_took_it(send, record):
    def prompt(id_):
        added = send("BeforeAgent", prompt=DEPLOY, transcript_path=record())
        send("PreCompress", trigger="auto")
        context = f"<hook_context>{added.replace('>', '&gt;')}</hook_context>"
        record({"id": id_, "type": "user", "content": [{"text": DEPLOY}, {"text": context}]})
        return FACT in added

    assert [prompt("a"), prompt("b")] == [True, False]
    record({"$patch": {"removeIds": ["b"]}})
    assert not prompt("c")
    record({"$patch": {"removeIds": ["a", "c"]}})
    assert [prompt("d"), prompt("e")] == [True, False]
    record({"$rewindTo": "d"})
    assert prompt("f")


def shown_by_codex(kind, id_, **fields):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": kind, "id": id_, **fields}}}


def in_codex(send, record, id_, line="make", **outcome):
    path = record(shown_by_codex("CommandExecution", id_, command=["sh", "-c", line], **outcome))
    return send("PostToolUse", "codex", tool_input={"command": line}, tool_use_id=id_, transcript_path=path)


def test_codex_gets_memory_for_a_failure_and_again_after_a_compaction_in_mid_turn(send, record):
    assert in_codex(send, record, "a", exit_code=0, aggregated_output="too hot") == ""
    assert "Mind the kiln" in in_codex(send, record, "b", exit_code=1, aggregated_output="too hot")
    assert in_codex(send, record, "c", exit_code=1, aggregated_output="too hot") == ""
    record({"timestamp": "1", "type": "compacted", "payload": {"message": ""}})
    assert "Mind the kiln" in in_codex(send, record, "d", exit_code=1, aggregated_output="too hot")
    assert in_codex(send, record, "e", exit_code=1, aggregated_output="too hot") == ""


def test_codex_is_not_given_a_memory_that_it_has_read_with_a_command(send, record, memory):
    read = {"cwd": memory.as_uri(), "parsed_cmd": [{"type": "read", "path": "deploys.md"}]}
    assert in_codex(send, record, "a", "cat deploys.md", **read) == ""
    assert FACT not in send("UserPromptSubmit", "codex", prompt=DEPLOY, transcript_path=record())


@pytest.mark.parametrize(
    ("assistant", "reply"),
    [
        ("codex", {"type": "response_item", "payload": {"role": "assistant", "content": [{"text": "Bisque next."}]}}),
        ("gemini-cli", {"id": "a", "type": "gemini", "content": "Bisque next."}),
        ("qwen-code", {"uuid": "a", "type": "assistant", "message": {"parts": [{"text": "Bisque next."}]}}),
    ],
)
def test_what_the_model_has_said_brings_memory(send, record, assistant, reply):
    odd = [[], None, {"type": [], "payload": 1, "message": {"parts": 2}, "content": {}, "$patch": {"removeIds": [3]}}]
    name = PROMPTS.get(assistant, "UserPromptSubmit")
    assert "Mind the kiln" in send(name, assistant, prompt="yes", transcript_path=record(*odd, reply))


@pytest.mark.parametrize("loss", ["rewind", "chat_compression"])
def test_qwen_code_gets_memory_again_when_it_has_lost_it(send, record, loss):
    def prompt(id_):
        added = send("UserPromptSubmit", "qwen-code", prompt=DEPLOY, transcript_path=record())
        record({"uuid": id_, "type": "user", "message": {"parts": [{"text": DEPLOY}, {"text": added}]}})
        return FACT in added

    assert [prompt("a"), prompt("b")] == [True, False]
    record({"uuid": "c", "parentUuid": None, "type": "system", "subtype": loss})
    assert [prompt("d"), prompt("e")] == [True, False]


def test_qwen_code_s_user_gets_the_messages_of_a_turn_at_its_end_and_once(fire, memory):
    write(memory, {"tea.md": topic("tea", "Tea", "<<<<<<< a\nGreen\n=======\nRed\n>>>>>>> b\n")})
    warning = fire("SessionStart", "qwen-code", source="startup")["systemMessage"]
    fire("UserPromptSubmit", "qwen-code", prompt=DEPLOY)
    fire("SessionStart", "qwen-code", source="compact")
    assert fire("Stop", "qwen-code") == {"systemMessage": f"{warning}\nRecalled: deploys"}
    assert fire("Stop", "qwen-code") == {}


def test_what_qwen_code_s_own_agent_reads_after_a_turn_does_not_count_for_the_conversation(send, record, memory):
    path = record({"uuid": "a", "type": "assistant", "message": {"parts": [{"text": "Done."}]}})
    send("PostToolUse", "qwen-code", tool_input={"file_path": str(memory / "deploys.md")}, transcript_path=path)
    assert FACT in send("UserPromptSubmit", "qwen-code", prompt=DEPLOY, transcript_path=path)
