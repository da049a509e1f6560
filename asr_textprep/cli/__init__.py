"""The command line: arguments in, messages out.

Commands import their stage when they run, so that none pays for another's libraries.
"""

import os
import signal
import sys

import typer

from asr_textprep import __version__
from asr_textprep.cli import building, filters, training
from asr_textprep.cli.messages import say
from asr_textprep.errors import TextprepError

app = typer.Typer(
    name="asr-textprep",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(building.app)
app.add_typer(filters.app)
app.add_typer(training.app, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"asr-textprep {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """The Arabic text front end for speech.

    \b
    Examples:
      asr-textprep prepare data/train/text -o out
      asr-textprep phonemize --alphabet ipa script.txt
      asr-textprep backmap --model out/backmapper hypotheses.text
    """


def main() -> None:
    # Work is spread over processes, so numpy's own threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A scheduler's kill then unwinds like Ctrl-C, and unfinished outputs are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="asr-textprep")
    except TextprepError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}. Check the path, permissions and disk.")
        sys.exit(1)
