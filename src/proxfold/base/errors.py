"""The errors that reach users as one line, without a traceback."""


class ProxfoldError(Exception):
    """A failure whose message says what to do about it."""


class InputError(ProxfoldError, ValueError):
    """A file, setting or argument that cannot be used."""


class DivergenceError(ProxfoldError, ArithmeticError):
    """Training whose loss is no longer finite."""
