"""Starts `recall`. A host waits for each hook, so nothing is imported before it is known to be needed."""

import gc
import sys


def main() -> None:
    # A store is many small objects without cycles. At the default threshold, collecting takes a third of a run.
    gc.set_threshold(50_000)
    sys.setswitchinterval(0.0005)  # How long a keystroke, or the loading of the model, waits for a busy thread.
    arguments = sys.argv[1:]
    try:
        if next((word for word in arguments if not word.startswith("-")), None) == "hook":
            from recall_ls.hook.main import run

            arguments.remove("hook")
            run(arguments, _command_line)
        else:
            _command_line(None)
    finally:
        gc.freeze()  # Spares the collections that Python would make on its way out.


def _command_line(arguments: list[str] | None) -> None:
    from recall_ls.program import recall

    recall(arguments, prog_name="recall")


if __name__ == "__main__":
    main()
