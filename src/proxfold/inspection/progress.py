"""A progress bar on a terminal, and occasional lines in a log."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import track

from proxfold.base.progress import Progress


def tracked[T](items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """Yield the items, showing how many are done."""
    console, lines = Console(stderr=True), Progress()
    if console.is_terminal:
        yield from track(items, doing, total, console=console, transient=True)
        return
    for done, item in enumerate(items):
        lines.report(f"{doing}: {done} of {total}")
        yield item
