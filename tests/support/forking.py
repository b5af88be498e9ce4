"""Starts the real program in a tenth of the time, by forking it from a process that has already imported it.

This script is both ends. `forking.py run CODE ARGUMENTS` stands in for `python -c CODE ARGUMENTS`: it hands its
streams, folder and variables to `forking.py serve`, and ends as the fork ends. Killing it kills the fork.
"""

import _socket  # `socket` would double the time that `run` takes.
import marshal
import os
import sys

ADDRESS = "RECALL_TEST_FORKS"
"""The variable that names the socket."""
_FRESH = b"fresh"


def run(code, *arguments):
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(os.environ[ADDRESS])
    streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
    connection.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
    connection.sendall(marshal.dumps((code, arguments, os.getcwd(), dict(os.environ))))  # noqa: PTH109
    if (answer := connection.recv(16)) == _FRESH:
        os.execv(sys.executable, [sys.executable, "-c", code, *arguments])
    if (status := int(answer)) < 0:
        os.kill(os.getpid(), -status)
    os._exit(status)


def serve(descriptor):
    """Returns only in a fork, with the code to run. It ends when its input does."""
    import select
    import socket
    from contextlib import suppress

    listener, ours = socket.socket(fileno=int(descriptor)), _read_at_start(os.environ)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        _import_the_program()
        with listener.accept()[0] as connection:
            if not os.fork():
                listener.close()
                return _fork_for(connection, ours)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while os.wait():
            pass
    os._exit(0)


def _import_the_program():
    """Without the model's libraries, which read their variables as they are imported."""
    if "recall_ls" in sys.modules:
        return
    import gc
    from importlib import import_module
    from pkgutil import walk_packages

    gc.disable()
    _compile_the_converter()
    for name in "recall_ls.search.library", "recall_ls.program", "filelock", "watchfiles", "yaml":
        import_module(name)
    for layer in (import_module(f"recall_ls.{name}") for name in ("app", "cli", "lsp", "mcp")):
        for module in walk_packages(layer.__path__, f"{layer.__name__}."):
            import_module(module.name)
    assert not sys.modules.keys() & {"huggingface_hub", "onnxruntime", "tokenizers"}
    gc.freeze()
    gc.enable()


def _compile_the_converter():
    """pygls otherwise compiles a function for each type of message as it first meets it, in every fork."""
    from contextlib import suppress

    import attrs
    import cattrs
    from lsprotocol import types
    from pygls import protocol

    converter = protocol.default_converter()
    protocol.default_converter = lambda: converter
    for kind in (kind for kind in vars(types).values() if isinstance(kind, type) and attrs.has(kind)):
        with suppress(cattrs.StructureHandlerNotFoundError):  # No editor sends these.
            converter.get_structure_hook(kind)
        converter.get_unstructure_hook(kind)


def _read_at_start(variables):
    """A fork would ignore a change to one of these."""
    return {name: value for name, value in variables.items() if name.startswith(("PYTHON", "LC_", "LANG"))}


def _fork_for(connection, ours):
    import socket

    streams = socket.recv_fds(connection, 1, 3)[1]
    with connection.makefile("rb") as request:
        code, arguments, folder, variables = marshal.load(request)
    if _read_at_start(variables) != ours:
        connection.sendall(_FRESH)
        os._exit(0)
    if program := os.fork():
        _report_the_end(program, connection)

    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)
        new = open(number, old.mode, 1 if number == 2 else -1, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = ["-c", *arguments]
    return code


def _report_the_end(program, connection):
    import signal
    import threading
    from contextlib import suppress

    def kill_with_its_caller():
        with suppress(OSError):  # Both have ended.
            connection.recv(1)
            os.kill(program, signal.SIGKILL)

    try:
        threading.Thread(target=kill_with_its_caller, daemon=True).start()
        connection.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(program, 0)[1]))
    finally:
        os._exit(0)


def _execute(code):
    """Ends as Python does, but frees nothing, which in a fork would first copy all of the memory."""
    import atexit
    import threading

    try:
        exec(code, {"__name__": "__main__"})
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code)


if __name__ == "__main__":
    if sys.argv[1] == "run":
        run(*sys.argv[2:])
    _execute(serve(sys.argv[2]))
