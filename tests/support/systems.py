"""What tests can count on in each system. Wine runs the Windows code, but lacks some of what Windows has."""

import ctypes
import os
import shlex
import sys
import tempfile
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")

on_windows = pytest.mark.skipif(not WINDOWS, reason="only Windows behaves so")
needs_any_file_name = pytest.mark.skipif(WINDOWS, reason="Windows allows no such file name")
needs_long_paths = pytest.mark.skipif(WINE, reason="Wine 8 cannot resolve a path of over 260 characters")


def can_link():
    """Windows lets only some users make symbolic links. Wine reports success, and makes none."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to(folder)
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


def native(name):
    """A relative path as the product prints it."""
    return name.replace("/", os.sep)


def in_shell(path):
    """A path as advice spells it in a command."""
    return f'"{path}"' if WINDOWS else shlex.quote(str(path))
