import itertools
import os
import threading
from dataclasses import dataclass

import pytest

from tilewright import InputError, PlayerError
from tilewright.app.worker import Request, Worker


@dataclass(frozen=True)
class Count(Request):
    first: int

    def replies(self, task):
        task.report_progress(0.5)
        return ((number, os.getpid()) for number in itertools.count(self.first))


@dataclass(frozen=True)
class Misbehave(Request):
    how: str
    may_hang = True

    def replies(self, task):
        yield os.getpid()
        if self.how == "refuse":
            raise InputError("no such thing")
        if self.how == "die":
            os._exit(1)
        threading.Event().wait()


@pytest.fixture
def worker():
    yield (worker := Worker())
    worker.close()


def take(worker, job):
    while not job.replies:
        worker.receive(1)
    return job.replies.popleft()


def test_a_job_runs_only_as_far_as_it_is_allowed_and_a_new_one_gets_none_of_its_replies(worker):
    first = worker.start(Count(0), ahead=2)
    assert [take(worker, first)[0] for _ in range(2)] == [0, 1]
    worker.receive(0.1)
    assert (len(first.replies), first.progress) == (0, 0.5)
    first.allow(50)
    _, process = take(worker, first)
    first.allow(5000)
    second = worker.start(Count(-9), ahead=1)
    assert (take(worker, second), first.is_active) == ((-9, process), False)


@pytest.mark.parametrize(("how", "cause"), [("refuse", "no such thing"), ("die", "unexpectedly")])
def test_a_failure_is_raised_and_the_next_job_works(worker, how, cause):
    job = worker.start(Misbehave(how), ahead=1)
    take(worker, job)
    job.allow(1)
    with pytest.raises(PlayerError, match=cause):
        take(worker, job)
    assert not job.is_active
    assert take(worker, worker.start(Count(7), ahead=1))[0] == 7


def test_a_job_that_may_hang_is_not_waited_for(worker):
    stuck = take(worker, worker.start(Misbehave("hang"), ahead=2))
    assert take(worker, worker.start(Count(0), ahead=1))[1] != stuck
