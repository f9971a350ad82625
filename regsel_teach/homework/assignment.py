"""An assignment: its questions, and how a student's variant is drawn."""

import contextlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..display import format_number, format_terms
from ..errors import RegselError, unknown_name
from .questions import Question, Written
from .variant import Draws, Variant, student_key


class AssignmentError(RegselError):
    """The fault is in the instructor's definition of an assignment, and not in a student's work."""


@contextlib.contextmanager
def _running(file: Path | None) -> Iterator[None]:
    """Run code from an instructor's file in that file's folder, and explain any error in it."""
    if file is None:
        yield
        return
    sys.path.insert(0, str(file.parent))
    try:
        with contextlib.chdir(file.parent):
            yield
    except AssignmentError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == str(file)]
        place = f", line {own[-1].lineno} ({own[-1].line})" if own else ""
        cause = str(error) if isinstance(error, RegselError) else f"{type(error).__name__}: {error}"
        raise AssignmentError(f"There is an error in {file}{place}. {cause}") from error
    finally:
        sys.path.remove(str(file.parent))


@dataclass(frozen=True, eq=False)
class Assignment:
    """Everything that the checks and the grader know about one piece of homework.

    Parameters
    ----------
    name : str
        Identifies the assignment in saved notebooks, and seeds the variants with the student's id.
    title : str
    variant : callable
        Takes `Draws`, and returns a `Variant`. It must use no other source of randomness.
    questions : sequence of Number, Function, Choice and Written

    Examples
    --------
    >>> import regsel_teach as rt
    >>> def variant(draws):
    ...     return Variant(draws.cases(rt.load_dataset("hald"), 11), "y ~ .")
    >>> count = rt.homework.Number("q1", "Count the cases", answer=lambda v: len(v.data))
    >>> Assignment("cement", "Cement", variant, [count]).variant_for("s1234567").data.shape
    (11, 5)
    """

    name: str
    title: str
    variant: Callable[[Draws], Variant]
    questions: Sequence[Question]
    #: The Python file that defines it, which `assignments_in` fills in.
    file: Path | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        names = [question.name for question in self.questions]
        for name in names:
            if names.count(name) > 1:
                raise RegselError(f"{self.name} has two questions named '{name}'. Rename one.")

    def question(self, name: str) -> Question:
        """The question of that name.

        Parameters
        ----------
        name
            Such as ``"q1"``.

        Examples
        --------
        >>> from regsel_teach.homework import load_assignment
        >>> load_assignment("homework-1").question("q2").title
        'AIC by hand'
        """
        for question in self.questions:
            if question.name == name:
                return question
        raise unknown_name("question", name, (question.name for question in self.questions))

    def variant_for(self, student_id: object) -> Variant:
        """The variant of the student with that id.

        Parameters
        ----------
        student_id
            The same id always gives the same variant.

        Examples
        --------
        >>> from regsel_teach.homework import load_assignment
        >>> load_assignment("homework-1").variant_for("s1234567").given["model"]
        ['log(CCost)', 'log(Dwgs)']
        """
        seed = (self.name, student_key(student_id))
        with self.running():
            variant = self.variant(Draws(*seed))
            if not isinstance(variant, Variant):
                raise RegselError(f"The variant of '{self.name}' must return a Variant(...).")
        return replace(variant, seed=seed)

    def figures(self, question: str, variant: Variant) -> dict[str, str]:
        """A student's own figures for marking a written question, as text by label.

        Parameters
        ----------
        question : str
        variant : Variant
            The student's, from `variant_for`.

        Examples
        --------
        >>> from regsel_teach.homework import load_assignment
        >>> assignment = load_assignment("homework-2")
        >>> list(assignment.figures("q10", assignment.variant_for("s1234567")))
        ['fitted', 'left out (PRESS)', 'new patients']
        """
        asked = self.question(question)
        if not isinstance(asked, Written) or asked.figures is None:
            return {}
        with self.running():
            return {label: _in_words(value) for label, value in asked.figures(variant).items()}

    def running(self) -> contextlib.AbstractContextManager[None]:
        """The context for calling its rules: an error in them becomes an `AssignmentError`."""
        return _running(self.file)

    def with_questions(self, *questions: Question) -> "Assignment":
        """A copy with these questions added. One that has an existing name takes its place.

        Parameters
        ----------
        *questions
            Those to add.

        Examples
        --------
        >>> from regsel_teach.homework import load_assignment
        >>> extra = Written("q11", "What next?", rubric=["a plan"])
        >>> len(load_assignment("homework-1").with_questions(extra).questions)
        11
        """
        by_name = {question.name: question for question in [*self.questions, *questions]}
        return replace(self, questions=list(by_name.values()))


def _in_words(figure: Any) -> str:
    if hasattr(figure, "terms"):
        return format_terms(figure.terms)
    return format_number(figure) if isinstance(figure, float) else str(figure)


def assignments_in(path: Path) -> list[Assignment]:
    """Run an instructor's Python file, and return the assignments that it defines.

    Wherever the command was given, the file finds its data and its modules in its own folder.
    """
    file = path.absolute()
    spec = importlib.util.spec_from_file_location(f"regsel_assignment_{path.stem}", file)
    if spec is None or spec.loader is None:
        raise AssignmentError(f"{path} is not a Python file. Name the .py file of the assignment.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    with _running(file):
        spec.loader.exec_module(module)
    found = [value for value in vars(module).values() if isinstance(value, Assignment)]
    if not found:
        raise AssignmentError(f"{path} defines no assignment. Write: assignment = Assignment(...).")
    return [replace(assignment, file=file) for assignment in found]
