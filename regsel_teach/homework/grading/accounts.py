"""Who uploaded a file, by the name that Canvas or Moodle gave it in the class's zip."""

import re
from dataclasses import dataclass

CANVAS, MOODLE = "Canvas", "Moodle"
#: "name_7001_assignsubmission_file" is a folder, or the start of a file's name.
MOODLE_NAME = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_")
#: "name_LATE_101_9001_hw1.ipynb": the user, the attachment, and the student's name for the file.
CANVAS_NAME = re.compile(r"(?P<name>[^_\s]*)_(?:LATE_|late_)?(?P<number>\d+)_(?P<upload>\d+)_")
CANVAS_LATE = re.compile(r"(?:[^_\s]*_(?:LATE|late)_\d+|LATE_anon_[^_]+)_\d+_")


@dataclass(frozen=True)
class Account:
    """A user of Canvas, or a participant in one Moodle assignment."""

    system: str
    number: str


def account_of(file: str) -> Account | None:
    """The account in a file's path. The outermost name decides, as the student chose the rest.

    >>> account_of("s001_LATE_101_9001_hw1.ipynb")
    Account(system='Canvas', number='101')
    >>> account_of("S One_7001_assignsubmission_file/s002_102_9002_hw1.ipynb")
    Account(system='Moodle', number='7001')
    """
    found = _name_in(file)
    return found and Account(CANVAS if found.re is CANVAS_NAME else MOODLE, found["number"])


def is_late(file: str) -> bool:
    """Whether Canvas marked the file as late. Moodle's names do not say."""
    return any(CANVAS_LATE.match(part) for part in file.split("/"))


def feedback_prefix(file: str) -> str:
    """How a file's name must begin, for the system to give it to the uploader of `file`."""
    found = _name_in(file)
    if found is None:
        return ""
    # Both systems find the numbers by counting underscores, and ignore the person's name.
    name = "".join(filter(str.isalpha, found["name"]))[:40] or "student"
    if found.re is CANVAS_NAME:
        return f"{name}_{found['number']}_{found['upload']}_"
    return f"{name}_{found['number']}_assignsubmission_file_"


def _name_in(file: str) -> re.Match[str] | None:
    parts = file.split("/")
    for part in parts:
        if found := MOODLE_NAME.match(part):
            return found
        # Canvas makes no folders, so a folder such as "stats_2027_1_homework" is not its work.
        is_file = part is parts[-1] or part.lower().endswith(".zip")
        if is_file and (found := CANVAS_NAME.match(part)):
            return found
    return None
