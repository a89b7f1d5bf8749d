"""The ``proxfold`` program: finds its commands, and turns errors into one line."""

import importlib
import logging
import pkgutil
import sys

import typer

from proxfold.base.errors import ProxfoldError
from proxfold.cli import commands

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _program() -> None:
    """Find defects in thermograms, and recover images from compressed measurements."""


for module in pkgutil.iter_modules(commands.__path__):
    app.command()(
        getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name)
    )


def main() -> None:
    """Run the command line."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    logger = logging.getLogger("proxfold")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        app()
    except ProxfoldError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
