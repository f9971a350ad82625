"""The error that users can cause, and the phrases that its messages share."""

import difflib
import math
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral, Real

RED, PLAIN = "\x1b[31m", "\x1b[0m"


@dataclass(frozen=True)
class Remedy:
    """An option that would mend the input. Python and the command line each word it their way.

    >>> print(Remedy("max_size", 3), Remedy("exclude", "Case", "'- Case' in the formula"))
    max_size=3 '- Case' in the formula
    """

    option: str
    value: object
    in_python: str = ""  #: the words for it, where Python does not take it as an argument

    def __str__(self) -> str:
        return self.in_python or f"{self.option}={self.value!r}"


class RegselError(ValueError):
    """Something is wrong with the input. The message names the cause and the remedy.

    Parameters
    ----------
    *parts
        The message, in pieces. Each is text or a `Remedy`.

    Examples
    --------
    >>> error = RegselError("There are too many models. Set ", Remedy("max_size", 3), ".")
    >>> print(error)
    There are too many models. Set max_size=3.
    >>> error.remedies[0].value
    3
    """

    @property
    def remedies(self) -> list[Remedy]:
        """The options that the message offers, in its order."""
        return [part for part in self.args if isinstance(part, Remedy)]

    def worded(self, word: Callable[[Remedy], str]) -> str:
        """The message, with each remedy in the words that `word` gives it."""
        return "".join(word(part) if isinstance(part, Remedy) else str(part) for part in self.args)

    def __str__(self) -> str:
        return self.worded(str)

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback: the user's own line, and the message."""
        frames = traceback.walk_tb(self.__traceback__)
        in_cells = [(f, line) for f, line in frames if f.f_globals.get("__name__") == "__main__"]
        places = traceback.StackSummary.extract(iter(in_cells[-1:]))
        lines = [f"----> {place.lineno} {place.line}" for place in places]
        return [*lines, f"{RED}{type(self).__name__}{PLAIN}: {self}"]


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items for a sentence, cutting a long list short.

    >>> listing([3, 5, 8]), listing(range(100), most=2)
    ('3, 5 and 8', '0, 1 and 98 more')
    """
    everything = list(items)
    words = [str(item) for item in everything[:most]]
    if len(everything) > most:
        words.append(f"{len(everything) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object], most: int = 8) -> str:
    """Like `listing`, with each name in quotes."""
    return listing((f"'{name}'" for name in names), most)


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> RegselError:
    """The error for a mistyped column, term, criterion or option, with the nearest valid names."""
    valid = list(choices)
    close = difflib.get_close_matches(str(name).casefold(), [c.casefold() for c in valid])
    nearest = [f"'{c}'" for folded in dict.fromkeys(close) for c in valid if c.casefold() == folded]
    guess = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    return RegselError(f"There is no {kind} '{name}'.{guess} The choices are {quoted(valid, 20)}.")


def finite_number(name: str, value: object) -> float:
    """Return an argument as a float, or explain why it is not one."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise RegselError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def proportion(name: str, value: object) -> float:
    """Return an argument that must lie strictly between 0 and 1."""
    number = finite_number(name, value)
    if not 0 < number < 1:
        raise RegselError(f"{name} must lie strictly between 0 and 1, and {number:g} does not.")
    return number


def whole_number(name: str, value: object, least: int = 0, most: float = math.inf) -> int:
    """Return an argument as an int, or explain why it is not one."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise RegselError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    if int(value) > most:
        raise RegselError(f"{name} can be at most {most:,}, and {value:,} is more.")
    return int(value)
