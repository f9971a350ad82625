"""The marking screen's server, with other markers and ``grade`` at work beside it."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from regsel_teach.errors import RegselError
from regsel_teach.homework.grading.marking import Marking, MarkingServer

from .classroom import says, work

STUDENTS = [f"s00{i}" for i in range(1, 5)]


@pytest.fixture
def marking(desk):
    for student in STUDENTS:
        desk.receive(f"{student}.ipynb", work(student, says("q9", "Nine"), says("q10", "Ten")))
    desk.grade()
    return Marking(desk.gradebook)


def mark(points, comment=""):
    return {"points": points, "ticks": [], "comment": comment}


def test_the_queue_goes_question_by_question_and_returns_to_what_was_skipped(marking):
    place, visited = marking.show(marking.show({})["place"] | {"move": "next"})["place"], []
    for _ in range(8):
        visited.append(place["question"] + place["student"][-1])
        reply = marking.save(place | mark(1))
        place = marking.show(place | {"move": "unmarked"})["place"]
    assert visited == ["q92", "q93", "q94", "q91", "q101", "q102", "q103", "q104"]
    assert "All marked" in reply["progress"]


def test_one_marker_never_replaces_anothers_mark_unawares(desk, marking):
    place = marking.show({})["place"]
    Marking(desk.gradebook).save(place | mark(1, "Theirs"))
    refusal = marking.save(place | mark(3))
    assert (refusal["conflict"], refusal["comment"]) == ("1 of 3", "Theirs")
    assert desk.cells("s001", "q9") == ["1"]
    marking.save(place | mark(3) | {"seen": refusal["seen"]})
    assert desk.cells("s001", "q9") == ["3"]


def test_a_mark_for_an_answer_that_was_just_replaced_does_not_count(desk, marking):
    place = marking.show({})["place"]
    desk.receive("s001.ipynb", work("s001", says("q9", "New")))
    desk.grade()
    assert marking.save(place | mark(3))["changed"]
    assert desk.cells("s001", "q9") == [""]
    assert "changed since it had 3 of 3" in marking.show(place)["html"]


@pytest.mark.parametrize("points", [-1, 3.5, float("nan")])
def test_points_outside_the_questions_are_refused(marking, points):
    with pytest.raises(RegselError, match="from 0 to 3"):
        marking.save(marking.show({})["place"] | mark(points))


def test_two_markers_and_grade_in_another_process_lose_nothing(desk, marking):
    desk.receive("late.ipynb", work("s009"))
    command = [sys.executable, "-m", "regsel_teach", "grade", desk.inbox, "--out", desk.gradebook]
    first = marking.show({})["place"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grading:

        def keep_marking(question):
            own, given, turn = Marking(desk.gradebook), {}, 0
            place = own.show(first | {"move": "question", "to": question})["place"]
            while grading.poll() is None or len(given) < len(STUDENTS):
                turn += 1
                assert "conflict" not in own.save(place | mark(1, f"Turn {turn}"))
                given[place["student"]] = f"Turn {turn}"
                place = own.show(place | {"move": "next"})["place"]
                threading.Event().wait(0.1)
            return given

        with ThreadPoolExecutor() as pool:
            nine, ten = pool.map(keep_marking, [0, 1])
    assert grading.returncode == 0
    assert list(desk.rows()) == [*STUDENTS, "s009"]
    for student in STUDENTS:
        assert desk.cells(student, "q9_comment", "q10_comment") == [nine[student], ten[student]]


def test_the_server_answers_only_at_its_secret_address(marking):
    fetch = build_opener(ProxyHandler({})).open
    with MarkingServer(marking) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        with fetch(f"{server.url}show", b"{}") as reply:
            assert "Nine" in json.load(reply)["html"]
        wrong = server.url.replace(server.secret, "x")
        for url, data in [(wrong, None), (f"{wrong}show", b"{}"), (f"{server.url}../x", None)]:
            with pytest.raises(HTTPError) as refusal:
                fetch(url, data)
            refusal.value.close()
        server.shutdown()


def test_marking_needs_grade_to_have_run(desk):
    desk.write("grades.csv", "student,assignment\n")
    assert "regsel-teach grade FOLDER" in desk.run("mark", desk.gradebook, fails=True)
