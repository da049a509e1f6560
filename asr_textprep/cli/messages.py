"""Everything that is said to the user. It all goes to standard error."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from asr_textprep.corpus.notes import Event, Notes
from asr_textprep.corpus.records import Progress, no_progress

_LONGEST_TOKEN = 40
_AS_RATES = (Event.UNSEEN_TUPLE, Event.UNSEEN_WORD)


def printable(text: str) -> str:
    """Control characters from a user's file are shown, not obeyed."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf") else c for c in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def say_notes(notes: Notes) -> None:
    for event in notes.events():
        file, line, token = notes.examples[event][0]
        shown = f" {token[:_LONGEST_TOKEN]}" if token else ""
        rate = f", or {notes.counts[event] / notes.words:.2%}" if event in _AS_RATES else ""
        say(f"{event}: {notes.counts[event]:,}{rate} (first at {file}:{line}{shown})")
    for warning in notes.warnings:
        say(f"warning: {warning}")


@contextmanager
def progress_bar(*, wanted: bool = True) -> Iterator[Progress]:
    """A bar on a terminal, and nothing in a log."""
    if not (wanted and sys.stderr.isatty()):
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        shown = {"": bar.add_task("starting", total=None)}

        def update(task: str, done: float | None) -> None:
            if task not in shown:
                bar.remove_task(shown.popitem()[1])
                shown[task] = bar.add_task(task, total=None if done is None else 1)
            bar.update(shown[task], completed=done)

        yield update
