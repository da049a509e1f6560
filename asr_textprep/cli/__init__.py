"""The command line: arguments in, messages out.

Commands import their stage when they run, so that none pays for another's libraries.
"""

import atexit
import gc
import os
import re
import signal
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from io import TextIOWrapper

from asr_textprep import __version__
from asr_textprep.cli import building, denormalizing, filters, scoring, training
from asr_textprep.cli.messages import say
from asr_textprep.corpus.files import check_not_read
from asr_textprep.corpus.parallel import rare_collections
from asr_textprep.errors import TextprepError

_EXAMPLES = """Examples:
  asr-textprep prepare data/train/text -o out
  asr-textprep phonemize --alphabet ipa script.txt
  asr-textprep backmap --model out/backmapper hypotheses.text
  asr-textprep prepare --help"""
# The options that name what a command reads besides its text.
_NEVER_REPLACED = ("words", "model", "splitter", "morph_db", "extend", "lexicon")
_NO_MEMORY = re.compile("bad_alloc|(?:Failed to|can't|Cannot) allocate memory|out of memory")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "asr-textprep",
        description="The Arabic text front end for speech.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in (building, filters, denormalizing, training, scoring):
        module.add_commands(commands)
    return parser


def _parse(words: list[str]) -> Namespace:
    parser = _parser()
    if words[0].startswith("-") and words[0] not in ("-h", "--help", "--version"):
        parser.error(f"{words[0]} must come after the command's name")
    # argparse leaves over any file that is named after an option.
    arguments, rest = parser.parse_known_args(words)
    if rest and ("files" not in arguments or any(word.startswith("-") for word in rest)):
        hint = "; repeat --lm-text for each file" if getattr(arguments, "lm_text", None) else ""
        parser.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    if rest:
        arguments.files += rest
    return arguments


def _check_output(arguments: Namespace) -> None:
    given = [getattr(arguments, name, None) for name in _NEVER_REPLACED]
    if output := getattr(arguments, "output", None):
        check_not_read(output, [path for path in given if isinstance(path, str)])


def _is_out_of_memory(error: Exception) -> bool:
    """ONNX Runtime and torch have no exception of their own for it."""
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(str(error)))


def main() -> None:
    arguments = _parse(sys.argv[1:] or ["--help"])
    if isinstance(sys.stdout, TextIOWrapper):  # Windows would write its own code page, and CRLF
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    # Work is spread over processes, so numpy's own threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or the last collection walks through every cache
    # A scheduler's kill then unwinds like Ctrl-C, and unfinished outputs are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _check_output(arguments)
        with rare_collections():
            arguments.run(arguments)
    except TextprepError as error:
        say(f"error: {error}")
        sys.exit(1)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}. Check the path, permissions and disk.")
        sys.exit(1)
    except (KeyboardInterrupt, ImportError) as error:
        # A compiled library that is interrupted as it loads reports a failed import.
        if not isinstance(error.__cause__ or error, KeyboardInterrupt):
            raise
        say("interrupted")
        sys.exit(130)
    except Exception as error:
        if not _is_out_of_memory(error):
            raise
        say("error: out of memory. Give the job more, or use fewer --jobs or a smaller input.")
        sys.exit(1)
