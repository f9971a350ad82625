"""What is known of a class: each student's judged files, and the marks that people gave.

All of it is plain data, so marking and handing back need neither the notebooks nor their zip.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..questions import State
from .roster import Roster
from .sources import account_of

#: In place of a digest, where a gradebook's row does not say which answer it is about.
UNKNOWN = "?"


def digest(text: str) -> str:
    """A short name for a text, which changes when the text does."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def digest_of_texts(texts: Iterable[str]) -> str:
    """The digest of a student's written answers to one question. Spacing does not count."""
    answers = sorted({" ".join(text.split()) for text in texts})
    return digest("\n".join(answers)) if answers else ""


@dataclass
class Topic:
    """A question, as the gradebook and the marker need it."""

    name: str
    title: str
    points: float
    is_written: bool
    text: str = ""
    #: The points to tick and the advice beside them. They may give the answer away.
    rubric: list[tuple[float, str]] = field(default_factory=list)
    guidance: str = ""
    from_master: bool = False
    #: What earns the points, in the words that students have seen.
    criteria: list[str] = field(default_factory=list)

    @property
    def paired_criteria(self) -> list[str]:
        """The students' words for each point of the rubric, if there are as many of each."""
        return self.criteria if len(self.criteria) == len(self.rubric) else []


@dataclass
class Outline:
    """An assignment's questions."""

    name: str
    title: str
    topics: list[Topic]

    @property
    def written(self) -> list[Topic]:
        """The questions that a person marks."""
        return [topic for topic in self.topics if topic.is_written]

    @property
    def automatic(self) -> list[Topic]:
        """The other questions."""
        return [topic for topic in self.topics if not topic.is_written]

    @property
    def out_of(self) -> float:
        """The points of all the questions."""
        return sum(topic.points for topic in self.topics)


@dataclass
class Result:
    """The verdict on one answer in one file."""

    state: str = State.NOT_ATTEMPTED
    #: The answer's digest, which is empty if there is no answer.
    answer: str = ""
    text: str = ""
    feedback: str = ""
    mistake: str = ""
    #: The diagnosis of each known mistake that was made at any time, by its name.
    mistakes: dict[str, str] = field(default_factory=dict)
    #: Whether this written answer comes from a file that was replaced by one without it.
    is_carried: bool = False


@dataclass
class Script:
    """One file's work on one assignment, judged."""

    assignment: str
    file: str
    results: dict[str, Result]
    #: The id in the notebook, which chose the data. The instructor may credit another.
    typed_id: str = ""
    #: The folder or zip, and the digest of the file. Both are empty for a row without its file.
    source: str = ""
    contents: str = ""
    last_checked: float = 0
    notes: list[str] = field(default_factory=list)
    #: For a row without its file: the row's sum of automatic points.
    stated_points: float | None = None

    @property
    def identity(self) -> str:
        """The same for a file in any download. A copy that someone else uploaded has another."""
        return f"{self.contents} {account_of(self.file) or self.file}"

    def result(self, topic: Topic) -> Result:
        """The result of a question, which may be newer than this script."""
        return self.results.get(topic.name) or Result()

    def earned(self, topic: Topic) -> float:
        """The points that the checks give."""
        return topic.points if self.result(topic).state == State.RIGHT else 0

    def points(self, outline: Outline) -> float:
        """The points that the checks give for all the questions."""
        return sum(map(self.earned, outline.automatic))


@dataclass
class Given:
    """Points that a person gave, the digest of the answer they were for, and the rubric's ticks."""

    points: float
    answer: str
    ticks: list[int] = field(default_factory=list)


@dataclass
class Entry:
    """One student and one assignment: a row of the gradebook."""

    number: int
    student: str
    assignment: str
    #: The student's files. The first one counts.
    scripts: list[Script] = field(default_factory=list)
    #: By question, one mark for each different answer that was marked, the newest last.
    marks: dict[str, list[Given]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    overall_comment: str = ""
    adjustment: float = 0
    #: The instructor's own words in the notes, and the cells of their own columns.
    own_notes: str = ""
    own_cells: dict[str, str] = field(default_factory=dict)

    @property
    def script(self) -> Script:
        """The file that counts."""
        return self.scripts[0]

    def texts(self, topic: Topic) -> dict[str, Script]:
        """Each different written answer, with the first file that holds it."""
        found: dict[str, Script] = {}
        for script in self.scripts:
            if text := script.result(topic).text:
                found.setdefault(text, script)
        return found

    def answer(self, topic: Topic) -> str:
        """The digest of what there is to mark."""
        if topic.is_written and (texts := self.texts(topic)):
            return digest_of_texts(texts)
        return self.script.result(topic).answer

    def mark(self, topic: Topic) -> Given | None:
        """The mark that was given for the present answer."""
        marks = self.marks.get(topic.name)
        answer = self.answer(topic) if marks else ""
        return next((given for given in marks or () if given.answer == answer), None)

    def lapsed_mark(self, topic: Topic) -> Given | None:
        """The last mark for another answer, while the present one has none."""
        marks = self.marks.get(topic.name)
        return marks[-1] if marks and not self.mark(topic) else None

    def give(self, name: str, answer: str, points: float | None, ticks: Iterable[int] = ()) -> None:
        """Set the mark for one answer to a question or, with None, take it away."""
        marks = [given for given in self.marks.get(name, ()) if given.answer != answer]
        if points is not None:
            marks.append(Given(points, answer, sorted(ticks)))
        self.marks[name] = marks

    def points(self, topic: Topic) -> float | None:
        """A question's points, or None while its answer waits for a marker."""
        if given := self.mark(topic):
            return given.points
        if topic.is_written:
            return None if self.answer(topic) else 0
        return self.script.earned(topic)

    def sum_of(self, topics: Iterable[Topic]) -> float:
        """The points so far for some questions."""
        return sum(self.points(topic) or 0 for topic in topics)

    def total(self, outline: Outline) -> float:
        """The points so far, with the adjustment. A penalty takes no one below 0."""
        return max(self.sum_of(outline.topics) + self.adjustment, 0)

    def to_mark(self, outline: Outline) -> list[str]:
        """The names of the questions that wait for a marker."""
        return [topic.name for topic in outline.written if self.points(topic) is None]


@dataclass
class Book:
    """All the entries of one gradebook, and what is needed to make sense of them."""

    entries: list[Entry] = field(default_factory=list)
    outlines: dict[str, Outline] = field(default_factory=dict)
    #: By assignment: the class list, and the names of files that could not be graded in each
    #: folder or zip.
    rosters: dict[str, Roster] = field(default_factory=dict)
    ungraded: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    #: The id that the instructor gave to a file, by its `Script.identity`.
    supplied: dict[str, str] = field(default_factory=dict)
    #: The instructor's own columns, and the rows that belong to no known assignment.
    own_columns: list[str] = field(default_factory=list)
    own_rows: list[dict[str, str]] = field(default_factory=list)

    def add(self, student: str, assignment: str) -> Entry:
        """A new entry, with no file yet."""
        self.entries.append(Entry(len(self.entries), student, assignment))
        return self.entries[-1]

    def describe(self, outline: Outline) -> None:
        """Take an assignment as it is now, but keep a master's rubric if no master was given."""
        before = self.outlines.get(outline.name)
        known = {(t.name, t.points): t for t in before.written if t.from_master} if before else {}
        for place, topic in enumerate(outline.topics):
            if topic.is_written and not topic.from_master:
                outline.topics[place] = known.get((topic.name, topic.points), topic)
        self.outlines[outline.name] = outline

    def student_of(self, script: Script) -> str:
        """The id that a script is credited to."""
        return self.supplied.get(script.identity, script.typed_id)

    def of(self, assignment: str) -> list[Entry]:
        """An assignment's rows, in the order of their ids."""
        found = [e for e in self.entries if e.assignment == assignment and e.scripts]
        return sorted(found, key=lambda entry: entry.student)

    def ungraded_files(self, assignment: str) -> list[str]:
        """The names of the files that came with an assignment's, and could not be graded."""
        return [file for files in self.ungraded.get(assignment, {}).values() for file in files]

    @property
    def graded(self) -> list[Outline]:
        """The assignments that have a row."""
        return [self.outlines[name] for name in sorted(self.outlines) if self.of(name)]
