"""An ordered map over worker processes that holds only a few chunks at a time."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from asr_textprep.errors import TextprepError

Item = TypeVar("Item")
Argument = TypeVar("Argument")
Result = TypeVar("Result")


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


def parallel_map(
    function: Callable[[Argument], Result],
    items: Iterable[Item],
    argument: Callable[[Item], Argument],
    jobs: int,
) -> Iterator[tuple[Item, Result]]:
    """Each item, in order, with ``function(argument(item))``.

    The first item is done here, so that a short input never pays for starting workers.
    """
    items = iter(items)
    for item in items if jobs == 1 else islice(items, 1):
        yield item, function(argument(item))
    ahead = list(islice(items, 3))
    if len(ahead) < 3:
        yield from ((item, function(argument(item))) for item in ahead)
        return

    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (gc.get_threshold(),))
    pending: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in chain(ahead, items):
            pending.append((item, pool.submit(function, argument(item))))
            if len(pending) > 2 * jobs:
                done, future = pending.popleft()
                yield done, future.result()
        for done, future in pending:
            yield done, future.result()
    except BrokenProcessPool:
        raise TextprepError(
            "a worker process died, perhaps for lack of memory. Try again with fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
