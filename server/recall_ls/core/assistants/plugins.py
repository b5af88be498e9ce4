"""How each assistant installs our plugin, and where it records that."""

from collections.abc import Mapping
from pathlib import Path

from recall_ls.core.assistants.assistant import field
from recall_ls.core.assistants.plugin import (
    MARKETPLACE,
    PLUGIN_ID,
    Fault,
    Installation,
    Plugin,
    Reader,
    extension,
    hooks_off,
    path_in,
    unchanged,
)
from recall_ls.core.hosts.host import System


def _claude(system: System, folder: Path, read: Reader, start: Path) -> Installation:
    settings, scopes = read("settings.json"), field(read("plugins/installed_plugins.json"), "plugins", PLUGIN_ID)
    users = [one for one in (scopes if isinstance(scopes, list) else ()) if field(one, "scope") == "user"]
    copy = path_in(users[0], "installPath") if users else None
    source = path_in(read("plugins/known_marketplaces.json"), MARKETPLACE, "installLocation")
    obstacles = hooks_off(folder / "settings.json", "disableAllHooks", field(settings, "disableAllHooks") is True)
    if copy and not field(settings, "enabledPlugins", PLUGIN_ID):
        obstacles += (Fault("The plugin is disabled.", f"Run `claude plugin enable {PLUGIN_ID}`."),)
    removal = {f"plugin uninstall {PLUGIN_ID}": copy, f"plugin marketplace remove {MARKETPLACE}": source}
    return Installation(source, copy, tuple(filter(removal.get, removal)), obstacles)


_CLAUDE = Plugin(
    "Claude Code",
    "claude",
    oldest=(2, 1, 160),
    moved_by="CLAUDE_CONFIG_DIR",
    folder=lambda system: system.folder_in("CLAUDE_CONFIG_DIR", ".claude"),
    settings=("settings.json",),
    written=("settings.json", "plugins/installed_plugins.json"),
    files=unchanged(".mcp.json", "hooks/hooks.json", ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"),
    find=_claude,
    install=("plugin marketplace add {}", f"plugin install {PLUGIN_ID}"),
    refresh=(f"plugin uninstall {PLUGIN_ID}", f"plugin install {PLUGIN_ID}"),
    names_shell=True,
    after_install="If you have memory already, run /recall:add-triggers once in each project.",
)

_TRUST = "Start `codex` and trust the hooks when it asks, or later with /hooks."


def _codex(system: System, folder: Path, read: Reader, start: Path) -> Installation:
    config = read("config.toml")
    entry, source = field(config, "plugins", PLUGIN_ID), path_in(config, "marketplaces", MARKETPLACE, "source")
    versions = folder / "plugins/cache" / MARKETPLACE / "recall"
    copy = None if entry is None else versions / max(system.names(versions), default="")
    obstacles = hooks_off(folder / "config.toml", "features.hooks", field(config, "features", "hooks") is False)
    states = found if isinstance(found := field(config, "hooks", "state"), Mapping) else {}
    if field(entry, "enabled") is False:
        obstacles += (Fault("The plugin is disabled.", f"Run `codex plugin add {PLUGIN_ID}`."),)
    elif copy and not any(key.startswith(PLUGIN_ID) and field(states, key, "trusted_hash") for key in states):
        obstacles += (Fault("The hooks are skipped until you trust them.", _TRUST),)
    removal = {f"plugin remove {PLUGIN_ID}": copy, f"plugin marketplace remove {MARKETPLACE}": source}
    return Installation(source, copy, tuple(filter(removal.get, removal)), obstacles)


_CODEX = Plugin(
    "Codex",
    "codex",
    oldest=(0, 142, 5),
    moved_by="CODEX_HOME",
    folder=lambda system: system.folder_in("CODEX_HOME", ".codex"),
    settings=("config.toml", "hooks.json"),
    written=("config.toml",),
    files=unchanged(
        ".codex-plugin/mcp.json", "hooks/codex.json", ".codex-plugin/plugin.json", ".claude-plugin/marketplace.json"
    ),
    find=_codex,
    install=("plugin marketplace add {}", f"plugin add {PLUGIN_ID}"),
    refresh=(f"plugin add {PLUGIN_ID}",),
    after_install=_TRUST,
)


def _gemini(system: System, folder: Path, read: Reader, start: Path) -> Installation:
    is_off = field(read("settings.json"), "hooksConfig", "enabled") is False
    return extension("gemini", folder, read, start, *hooks_off(folder / "settings.json", "hooksConfig.enabled", is_off))


_GEMINI = Plugin(
    "Gemini CLI",
    "gemini",
    oldest=(0, 45, 2),
    moved_by="GEMINI_CLI_HOME",
    folder=lambda system: (home := system.folder_in("GEMINI_CLI_HOME")) and home / ".gemini",
    settings=("settings.json",),
    written=("trustedFolders.json", "extensions/extension-enablement.json"),
    files={"gemini-extension.json": "extension.json", "hooks/hooks.json": "hooks/gemini-cli.json"},
    find=_gemini,
    install=("extensions link {} --consent",),
    allows_comments=True,
)


def _qwen(system: System, folder: Path, read: Reader, start: Path) -> Installation:
    is_off = field(read("settings.json"), "disableAllHooks") is True
    return extension("qwen", folder, read, start, *hooks_off(folder / "settings.json", "disableAllHooks", is_off))


# Its hooks' time-outs are in milliseconds. Versions that count in seconds still read a large number that way.
_QWEN = Plugin(
    "Qwen Code",
    "qwen",
    oldest=(0, 21, 10),
    moved_by="QWEN_HOME",
    folder=lambda system: system.folder_in("QWEN_HOME", ".qwen"),
    settings=("settings.json",),
    written=("extension-store/state.json", "extensions/extension-enablement.json"),
    files={"qwen-extension.json": "extension.json", "hooks/hooks.json": "hooks/qwen-code.json"},
    find=_qwen,
    install=("extensions link {}",),
    allows_comments=True,
    names_shell=True,
)

PLUGINS = {"claude-code": _CLAUDE, "codex": _CODEX, "gemini-cli": _GEMINI, "qwen-code": _QWEN}
