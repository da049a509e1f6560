"""Problems that the user can fix."""

from collections.abc import Collection
from importlib.util import find_spec


class TextprepError(Exception):
    """Bad input, a damaged model or an unusable output path. The message names the remedy."""


class NotTextError(TextprepError, TypeError):
    """A line that is no string, such as the NaN of an empty cell in pandas."""


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, naming the extra to install, unless all of `modules` can be imported."""
    for module in modules:
        if find_spec(module) is None:
            raise TextprepError(
                f"this needs {module}, which is not installed. "
                f"Install the '{extra}' extra: pip install '.[{extra}]' in a clone of asr_textprep."
            )


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise TextprepError(f"unknown {option} {value!r}. Choose one of: {', '.join(choices)}.")


def check_at_least(option: str, value: int, least: int) -> None:
    if value < least:
        raise TextprepError(f"{option} is {value}. Give {least} or more.")


def check_format(model: object, found: int, newest: int) -> None:
    if found > newest:
        raise TextprepError(
            f"{model} is in format {found}, and this version reads up to {newest}. "
            "Upgrade asr_textprep."
        )


def check_weights(weights: Collection[float] | None, files: int) -> None:
    if weights and (len(weights) != files or not all(0 < weight < 1e9 for weight in weights)):
        raise TextprepError(f"give one weight above 0 for each of the {files} files.")
