"""Makes steps of prompts and of calls of tools. Assistants name their tools differently, and their arguments alike."""

import re
from collections.abc import Sequence

from recall_ls.core.assistants.assistant import field, text
from recall_ls.core.assistants.events import Step, StepKind

_LONGEST_WRITTEN = 400
_SUBAGENT_TOOLS = ("agent", "task", "invoke_agent")

_HOSTS_TAG = (
    r"task-notification|system-reminder|ide_[a-z_]++|(?:local-)?command-(?:name|message|args|caveat|stdout|stderr)"
    r"|bash-(?:input|stdout|stderr)|(?:teammate|agent|cross-session)-message|user-prompt-submit-hook|hook_context"
    r"|session_context|qwen:[a-z-]++"
)
_HOSTS_TEXT = re.compile(
    rf"<({_HOSTS_TAG})(?: [^<>]*+)?>(?s:.*?)(?:</\1>|(?P<unclosed>\Z))|</?pasted_content\b[^<>]*+>"
    r"|\[(?:(?:Image|Audio)(?: #\d|: source:)|Pasted (?:text|Content)|Request interrupted|\.\.\.Truncated)[^\[\]]*+\]"
    r"|(?m:^(?:Read the output file to retrieve the result|Full transcript available at): .*)"
)
"""Elements that a host wrote go whole. Of a paste, only the tags go."""
_COMMAND = re.compile(r"/(?:[\w-]++:)?([\w-]++)(?:\s++(.*))?", re.DOTALL)
_HOSTS_COMMANDS = """
add-dir agents branch clear compact config context cost effort export fast fork help hooks login logout mcp memory model
output-style permissions plugin rename resume rewind status theme usage
"""
"""What follows these is a setting, and no subject."""
_MOST_WORDS = 3
"""Of such a command. A longer line speaks of a route: `/login returns 500 again`."""
_COLOUR = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")


def prompt_step(prompt: str) -> Step | None:
    """What the user typed or pasted. None if the host wrote all of it, or it is one of the host's own commands."""
    # A tag in mid-sentence that never closes is one that the user speaks of.
    typed = _HOSTS_TEXT.sub(
        lambda found: found[0] if found["unclosed"] == "" and found.start() else " ", _COLOUR.sub("", prompt)
    ).strip()
    command = _COMMAND.fullmatch(typed)
    if not typed or (command and command[1] in _HOSTS_COMMANDS.split() and len(typed.split()) <= _MOST_WORDS):
        return None
    return Step("prompt", written=typed) if command and not command[2] else Step("prompt", typed)


def failure(code: object, output: str) -> str:
    """A failed command's error, as Claude Code words it. One that prints nothing, as `grep` may, has none."""
    return f"Exit code {code}\n{output.strip()}" if code and output.strip() else ""


def tool_step(tool: str, arguments: object, error: str = "", patched: Sequence[str] = ()) -> Step | None:
    """`patched` are the files of a patch, which then stands where a command would."""

    def first(*keys: str) -> str:
        return next(filter(None, (text(arguments, key) for key in keys)), "")

    if tool.lower() in _SUBAGENT_TOOLS and not error:
        return Step("subagent", task) if (task := first("prompt")) else None
    paths = tuple(filter(None, patched or [first("file_path", "notebook_path", "absolute_path")]))
    words = field(arguments, "command")
    command = " ".join(map(str, words)) if isinstance(words, list) else first("command")
    written = command if patched else first("new_string", "content", "new_source") if paths else ""
    written = written or first("pattern", "query", "url")
    kind: StepKind = "error" if error else "file" if paths else "command" if command else "search"
    command = "" if patched else command
    said = first("description") if command else ""
    step = Step(kind, said, paths, command, written[:_LONGEST_WRITTEN], _COLOUR.sub("", error))
    return step if any(step[1:]) else None
