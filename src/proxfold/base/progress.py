"""Progress of long work, as occasional lines on the ``proxfold`` logger."""

import logging
import time

INTERVAL_S = 15.0


class Progress:
    """Logs a line at most every ``INTERVAL_S`` seconds, so that short work stays silent."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def report(self, message: str) -> None:
        """Log the message, if the last one was long enough ago, and else for debugging only."""
        due = time.monotonic() - self._last >= INTERVAL_S
        logging.getLogger("proxfold").log(logging.INFO if due else logging.DEBUG, message)
        if due:
            self._last = time.monotonic()
