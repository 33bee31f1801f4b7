"""Runs games, or other tasks, on the workers of a Dask scheduler."""

import contextlib
import logging
import queue
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

import tilewright
from tilewright.arena.games import Fixture
from tilewright.core.errors import InputError, PlayerError, TilewrightError, explain, quoted
from tilewright.core.files import explaining_os_errors, write_atomically
from tilewright.core.pool import Runner, attempt

MOST_WEIGHT_BYTES = 10**9

_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_COUNTS = 2
# Enough that no thread waits for the network between two short games.
_TASKS_A_THREAD = 4


class ClusterError(TilewrightError):
    """A scheduler that cannot be reached, or workers that cannot play."""


class _Delivery(WorkerPlugin):
    """Puts a file on every worker, also on one that joins later, for the length of a run."""

    def __init__(self, path: Path) -> None:
        self.name = f"tilewright-{uuid.uuid4().hex}{path.suffix}"
        with explaining_os_errors(path, "read"):
            if path.stat().st_size > MOST_WEIGHT_BYTES:
                raise InputError(
                    f"{path} is over the limit of {MOST_WEIGHT_BYTES // 10**9} GB for a cluster; "
                    "train --pack makes a small copy"
                )
            self._content = path.read_bytes()

    def setup(self, worker: Worker) -> None:
        write_atomically(Path(worker.local_directory, self.name), self._content)
        self._content = b""

    def teardown(self, worker: Worker) -> None:
        Path(worker.local_directory, self.name).unlink(missing_ok=True)


def _with_copies(fixture: Fixture, copies: dict[Path, Path]) -> Fixture:
    opponent = fixture.opponent and _with_copies(fixture.opponent, copies)
    return replace(fixture, weights=fixture.weights and copies[fixture.weights], opponent=opponent)


def _play_on_worker(
    function: Callable[[Fixture], object],
    fixture: Fixture,
    delivered: dict[Path, str],
    release: str,
) -> object:
    worker = get_worker()
    if release != tilewright.__version__:
        return ClusterError(
            f"the worker {worker.address} has Tilewright {tilewright.__version__}, not {release}"
        )
    copies = {path: Path(worker.local_directory, name) for path, name in delivered.items()}
    result = attempt(function, _with_copies(fixture, copies) if copies else fixture)
    for path, copy in copies.items():
        if isinstance(result, TilewrightError):
            result = type(result)(str(result).replace(str(copy), str(path)))
    return result


class Cluster(Runner):
    """Plays fixtures on a scheduler's workers. Dask plays a game again if its worker is lost."""

    def __init__(self, client: Client, say: Callable[[str], None]) -> None:
        self._client, self._say = client, say
        self._running: dict[Future[object], int] = {}
        self._ended: queue.SimpleQueue[Future[object]] = queue.SimpleQueue()
        self._delivered: dict[Path, str] = {}
        self._threads: int | None = None
        self._next_count = 0.0

    @contextlib.contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except (Exception, CancelledError) as error:
            if isinstance(error, TilewrightError):
                raise
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise ClusterError("the connection to the scheduler was lost") from None
            raise ClusterError(
                f"the cluster failed with {explain(error)}; "
                "the scheduler and every worker need the same Tilewright and Python"
            ) from None

    def deliver(self, path: Path) -> None:
        delivery = _Delivery(path)
        self._delivered[path] = delivery.name
        with self._in_touch():
            self._client.register_plugin(delivery)

    def withdraw(self) -> None:
        with contextlib.suppress(ClusterError), self._in_touch():
            for name in self._delivered.values():
                self._client.unregister_worker_plugin(name)

    def _room(self) -> int:
        if time.monotonic() >= self._next_count:
            with self._in_touch():
                threads = sum(self._client.nthreads().values())
            if threads == 0 != self._threads:
                self._say("The scheduler has no workers. Waiting for one: start dask worker.")
            self._threads, self._next_count = threads, time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return _TASKS_A_THREAD * (self._threads or 1) - len(self._running)

    def _start(self, index: int, function: Callable[[Any], object], task: Any) -> None:
        arguments = function, task, self._delivered, tilewright.__version__
        with self._in_touch():
            future = self._client.submit(_play_on_worker, *arguments, pure=False)
            future.add_done_callback(self._ended.put)
        self._running[future] = index

    def _collect(self) -> list[tuple[int, Any]]:
        try:
            future = self._ended.get(timeout=_SECONDS_BETWEEN_COUNTS)
        except queue.Empty:
            return []
        with self._in_touch():
            try:
                result = future.result()
            except KilledWorker:
                result = PlayerError("one game killed several workers: by a crash, or for memory")
        return [(self._running.pop(future), result)]


@contextlib.contextmanager
def open_cluster(
    address: str, weights: Iterable[Path], say: Callable[[str], None]
) -> Iterator[Cluster]:
    # Whatever goes wrong is told once, in our words.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        # A client that fails on its address takes 20 s to be rid of.
        get_address_host_port(address := address.strip())
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, OverflowError):
        raise ClusterError(f"no Dask scheduler answers at {quoted(address)}") from None
    except (ValueError, NotImplementedError):
        raise InputError(
            f"cluster must be an address such as tcp://127.0.0.1:8786, not {quoted(address)}"
        ) from None
    with contextlib.closing(client):
        cluster = Cluster(client, say)
        try:
            for path in weights:
                cluster.deliver(path)
            yield cluster
        finally:
            cluster.withdraw()
