"""A project with Claude Code's memory, and the command line on it, in this process."""

import json
from contextlib import chdir

from click.testing import CliRunner

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.versions import keep_versions
from recall_ls.program import recall
from tests.support.files import tree, write
from tests.support.topics import claude_folder


def memory(name, body, kind="project", description=None):
    return f"---\nname: {name}\ndescription: {description or f'All about {name}'}\ntype: {kind}\n---\n{body}"


TEA = memory("tea", "Sencha at seventy degrees, and no [sugar](sugar.md).\n")
SUGAR = memory("sugar", "Only for guests. See [[tea]] and [green](tea.md#water), but not `[x](tea.md)`.\n")
INDEX = "# Index\n- [Tea](tea.md) — how to brew it\n- [Sugar](sugar.md) — who takes it\n"
FILES = {"MEMORY.md": INDEX, "tea.md": TEA, "sugar.md": SUGAR}


class Project:
    def __init__(self, home, root, files=FILES):
        self.root, self.folder = root, claude_folder(home, root)
        write(self.folder, files)

    def run(self, *arguments, stdin=""):
        with chdir(self.root):
            return CliRunner().invoke(recall, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    def do(self, *arguments, stdin=""):
        result = self.run(*arguments, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.do(*arguments, "--json"))

    def refuses(self, *arguments):
        """The message of a command that must fail and change nothing."""
        before = tree(self.folder), tree(self.root)
        result = self.run(*arguments)
        assert (result.exit_code, (tree(self.folder), tree(self.root))) == (2, before), result.output
        return result.stderr

    def keep_versions(self):
        """As the hook does when it sees the folder."""
        workspace = Workspace()
        for location in workspace.scope(self.root, ()).locations:
            keep_versions(workspace, location, begin=True)

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def codes(self):
        return [one["code"] for one in json.loads(self.run("check", "--format", "json").stdout)["findings"]]
