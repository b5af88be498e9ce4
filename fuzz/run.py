"""Fuzzes one of the readers with atheris, which is not among the project's dependencies.

    python fuzz/run.py entries|headers|metadata [CORPUS_FOLDER] [-max_total_time=120]

Whatever follows the target's name goes to libFuzzer. A file in place of the folder replays that one input.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["recall_ls", "yaml"]):
    from targets import TARGETS


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    check, seeds, words = TARGETS[sys.argv[1]]

    def test(data: bytes) -> None:
        check(data.decode(errors="ignore").replace("\0", ""))

    with tempfile.TemporaryDirectory() as scratch:
        corpus, dictionary = Path(scratch, "seeds"), Path(scratch, "words")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed.encode())
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
        dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
        replays = any(Path(argument).is_file() for argument in sys.argv[2:])
        options = [f"-dict={dictionary}", "-max_len=600", "-timeout=20"]
        atheris.Setup([sys.argv[0], *options, *sys.argv[2:], *([] if replays else [str(corpus)])], test)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
