"""Work on a large folder, in batches that are shared between the machine's cores.

A process pool takes longer to load than a batch to read, and queues batches for a busy fork while this process idles.
"""

import atexit
import gc
import os
import pickle
import select
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain
from struct import Struct
from typing import IO, Any, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")
LEAST_SHARE = 100  # fewer items than this do not pay for another process
LARGEST_BATCH = 128
NUMBER = Struct("q")
NOTICE = Struct("4q")  # a batch's number, and the file descriptor, size and offset of its pickled results
Done = tuple[int, list[Any]]  # a batch's number and results


def workers_for(items: int) -> int:
    return min(len(os.sched_getaffinity(0)), items // LEAST_SHARE) if sys.platform == "linux" else 1


def _batches(items: Sequence[T], workers: int) -> Iterator[Sequence[T]]:
    """For several workers they shrink towards the end, so that all finish together."""
    start = 0
    while start < len(items):
        size = min(LARGEST_BATCH, (len(items) - start) // (2 * workers) + 1) if workers > 1 else LARGEST_BATCH
        yield items[start : start + size]
        start += size


def _pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    out, into = os.pipe()
    return stack.enter_context(os.fdopen(out, "rb", 0)), stack.enter_context(os.fdopen(into, "wb", 0))


def _nameless_file() -> IO[bytes]:
    """In memory, unless Python was built without that."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("results"), "wb")
    from tempfile import TemporaryFile

    return TemporaryFile()


def _tickets(count: int, stack: ExitStack) -> Iterator[int]:
    """The numbers below `count`, each for just one of this process and its later forks. A pipe holds the next."""
    out, into = _pipe(stack)

    def take() -> int:
        number: int = NUMBER.unpack(out.read(NUMBER.size))[0]
        into.write(NUMBER.pack(min(number + 1, count)))
        return number

    into.write(NUMBER.pack(0))
    return iter(take, count)


def _serve(done: Iterable[Done], store: IO[bytes], notices: IO[bytes]) -> NoReturn:
    """A fork's life. Its results wait in `store`, since a pipe would hold it up until they are read."""
    try:
        for number, results in done:
            offset = store.tell()
            size = store.write(pickle.dumps(results))
            store.flush()
            notices.write(NOTICE.pack(number, store.fileno(), size, offset))
    finally:
        os._exit(0)


def _end(fork: int) -> None:
    """It is waited for only on the way out, since the system takes a while to free its memory."""
    with suppress(ProcessLookupError):  # where SIGCHLD is ignored, one that has ended is gone
        os.kill(fork, signal.SIGKILL)
    atexit.register(_wait_for, fork)


def _wait_for(fork: int) -> None:
    with suppress(ChildProcessError):
        os.waitpid(fork, 0)


def _start_forks(forks: int, done: Iterable[Done], stack: ExitStack) -> IO[bytes]:
    """Each goes through its own copy of `done`. Gives the pipe of their notices."""
    out, into = _pipe(stack)
    gc.freeze()  # the collector would write to, and so copy, all that the processes share
    for _ in range(forks):
        store = stack.enter_context(_nameless_file())
        if not (fork := os.fork()):
            out.close()  # so that it ends at its next notice if this process is killed
            _serve(done, store, into)
        stack.callback(_end, fork)
    into.close()
    return out


def _arriving(own: Iterator[Done], notices: IO[bytes]) -> Iterator[Done]:
    """Every batch as it is done, until the forks have ended. This process does one whenever no results wait."""
    waiting = select.poll()
    waiting.register(notices, select.POLLIN)
    while True:
        if not waiting.poll(0) and (done := next(own, None)):
            yield done
        elif notice := notices.read(NOTICE.size):
            number, *place = NOTICE.unpack(notice)
            yield number, pickle.loads(os.pread(*place))
        else:
            return


def spread(
    work: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    first: Callable[[], object] = lambda: None,
    effort: int = 1,
) -> Iterator[R]:
    """`work(items)`, a batch at a time. This process shares them with its forks, so only their results are copied.

    If there are forks, this process does `first` before it joins in. A batch on which a fork fails is done again here,
    where its error can be told. An item takes as long as `effort` workflows take to lint.
    """
    workers = workers_for(len(items) * effort)
    batches = list(_batches(items, workers))
    if workers < 2:
        yield from chain.from_iterable(map(work, batches))
        return
    with ExitStack() as stack:
        done = ((number, work(batches[number])) for number in _tickets(len(batches), stack))
        arriving = _arriving(done, _start_forks(workers - 1, done, stack))
        first()
        ready: dict[int, list[R]] = {}
        for number, batch in enumerate(batches):
            while number not in ready and (arrived := next(arriving, None)):
                ready.update([arrived])
            yield from ready.pop(number) if number in ready else work(batch)
