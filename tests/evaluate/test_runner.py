import threading
from contextlib import contextmanager, nullcontext

import pytest

from backtrack_agent.errors import DeviceError
from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.runner import Evaluation, run_evaluation


def row(number):
    return Entry(key=str(number))


def keys(folder, open_worker, cases=9, workers=3):
    evaluation = Evaluation({}, Entry, range(cases), row, open_worker, workers)
    return sorted(int(found.key) for found in run_evaluation(evaluation, folder) if not found.failure)


def test_each_worker_is_opened_used_and_closed_on_one_thread(tmp_path):
    together, threads = threading.Barrier(3, timeout=30), {}

    @contextmanager
    def open_worker(number):
        def score(case):
            seen.append(threading.get_ident())
            together.wait()
            return row(case)

        seen = threads[number] = [threading.get_ident()]
        yield score
        seen.append(threading.get_ident())

    assert keys(tmp_path, open_worker) == list(range(9))
    assert [(len(seen), len(set(seen))) for seen in threads.values()] == [(5, 1)] * 3


def test_resuming_scores_only_what_is_left_and_gives_only_what_is_asked_for(tmp_path):
    scored = []

    def open_worker(number):
        return nullcontext(lambda case: scored.append(case) or row(case))

    assert [keys(tmp_path, open_worker, cases) for cases in (2, 5, 1)] == [[0, 1], [0, 1, 2, 3, 4], [0]]
    assert sorted(scored) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("workers", [1, 3])
def test_a_worker_that_cannot_be_opened_stops_the_evaluation(tmp_path, workers):
    def open_worker(number):
        if number == workers - 1:
            raise DeviceError("There is no browser.")
        return nullcontext(row)

    with pytest.raises(DeviceError, match="no browser"):
        keys(tmp_path, open_worker, workers=workers)


def test_only_outages_in_a_row_stop_the_evaluation(tmp_path):
    def failing_unless(works):
        def score(case):
            if not works(case):
                raise DeviceError("It is unplugged.")
            return row(case)

        return lambda number: nullcontext(score)

    assert keys(tmp_path, failing_unless(lambda case: case % 3 == 2), workers=1) == [2, 5, 8]
    with pytest.raises(DeviceError, match=r"unplugged.*resume"):
        keys(tmp_path, failing_unless(lambda case: False), workers=1)
