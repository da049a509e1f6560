"""An ordered map over this process, worker processes or a Dask cluster, in flat memory."""

import gc
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, TypeVar

from asr_textprep.errors import TextprepError, check_at_least, require_extra

Item = TypeVar("Item")
Argument = TypeVar("Argument")
Result = TypeVar("Result")

# Fewer items than this do not repay starting processes.
_WORTH_WORKERS = 4
_CLUSTER_SECONDS = 20
_RARELY = 500_000
# Python's pool refuses more there.
_MOST_ON_WINDOWS = 61


class Mapper(Protocol):
    def map(
        self,
        function: Callable[[Argument], Result],
        items: Iterable[Item],
        argument: Callable[[Item], Argument],
    ) -> Iterator[tuple[Item, Result]]:
        """Each item, in order, with ``function(argument(item))``.

        An empty item is skipped. It says that the next may be long in coming, so all before it
        are finished first.
        """


class _Pool(NamedTuple):
    submit: Callable[..., Any]
    size: int


@contextmanager
def rare_collections() -> Iterator[None]:
    """A stage makes millions of small tuples and no cycles, so collecting often only costs time."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _RARELY:  # the caller, or another thread, has seen to it
        yield
        return
    gc.set_threshold(_RARELY, 2 * usual[1])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def usable_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(gc_threshold: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    from multiprocessing import parent_process

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_threshold)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@lru_cache(1)
def _unpickled(function: bytes) -> Any:
    """A worker keeps its stage from one item to the next, and so the stage's caches."""
    return pickle.loads(function)


def _call(function: bytes, argument: bytes) -> Any:
    return _unpickled(function)(pickle.loads(argument))


@contextmanager
def _processes(jobs: int) -> Iterator[_Pool]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    jobs = min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs
    others = set(active_children())
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (gc.get_threshold(),))
    try:
        yield _Pool(pool.submit, jobs)
    except BrokenProcessPool:
        # The pool misses a worker that started as another died, and would wait for it for ever.
        for worker in set(active_children()) - others:
            worker.kill()
        raise TextprepError(
            "a worker process died, perhaps for lack of memory. Try again with fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    """Dask itself gives the tasks of a dead worker to another."""
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TextprepError(
            f"no Dask scheduler answers at {address}: {error}. Check --scheduler."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, _CLUSTER_SECONDS)
        except TimeoutError:
            raise TextprepError(f"{address} has no workers. Start some: dask worker.") from None
        try:
            yield _Pool(partial(client.submit, pure=False), sum(client.nthreads().values()))
        except (KilledWorker, CancelledError):
            raise TextprepError(
                f"the cluster at {address} lost its scheduler, or its workers keep dying. "
                "Check their logs and memory, and try again."
            ) from None


@dataclass(frozen=True)
class Workers:
    """The `Mapper` that uses up to `jobs` processes, or the Dask cluster at `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        check_at_least("jobs", self.jobs, 1)
        if self.scheduler:
            require_extra("cluster", "distributed")

    def map(
        self,
        function: Callable[[Argument], Result],
        items: Iterable[Item],
        argument: Callable[[Item], Argument],
    ) -> Iterator[tuple[Item, Result]]:
        with ExitStack() as stack:
            pool = stack.enter_context(_cluster(self.scheduler)) if self.scheduler else None
            for burst in (burst for is_work, burst in groupby(items, bool) if is_work):
                ahead = [] if pool or self.jobs == 1 else list(islice(burst, _WORTH_WORKERS))
                if len(ahead) == _WORTH_WORKERS:
                    pool = stack.enter_context(_processes(self.jobs))
                if pool:
                    yield from _through(pool, function, chain(ahead, burst), argument)
                else:
                    yield from ((item, function(argument(item))) for item in chain(ahead, burst))

    def on_cluster(
        self, function: Callable[[Argument], Result], arguments: Iterable[Argument]
    ) -> Iterator[Result]:
        """A plain map, for work that is too quick to gain from local processes."""
        results = Workers(1, self.scheduler).map(function, zip(arguments), itemgetter(0))
        return (result for _, result in results)


def _through(
    pool: _Pool,
    function: Callable[[Argument], Result],
    items: Iterable[Item],
    argument: Callable[[Item], Argument],
) -> Iterator[tuple[Item, Result]]:
    pending: deque[tuple[Item, Any]] = deque()
    sent = pickle.dumps(function)
    for item in items:
        # As bytes, an argument is opaque to Dask, which would search a list for its own keys.
        pending.append((item, pool.submit(_call, sent, pickle.dumps(argument(item)))))
        if len(pending) > 2 * pool.size:
            done, future = pending.popleft()
            yield done, future.result()
    for done, future in pending:
        yield done, future.result()
