from multiprocessing.connection import wait

from tilewright.core import pool


def test_no_call_waits_on_more_pipes_than_the_system_allows(monkeypatch):
    def limited_wait(connections, timeout):
        assert len(connections) <= 2
        return wait(connections, timeout)

    monkeypatch.setattr(pool, "_MOST_PIPES", 2)
    monkeypatch.setattr(pool, "wait", limited_wait)
    with pool.Pool(3) as workers:
        assert list(workers.map(abs, range(0, -20, -1))) == list(range(20))
