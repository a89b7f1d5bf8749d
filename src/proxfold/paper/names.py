"""The names that users give to plates, problems and sweeps, which become names of files."""

import re
from typing import Annotated

from pydantic import AfterValidator

NAME_PATTERN = r"\w(?:[\w .+-]{0,78}[\w+-])?"


def _checked(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            "a name is up to 80 letters, digits, spaces and any of _ . + -, and starts with a "
            "letter or digit"
        )
    return name


Name = Annotated[str, AfterValidator(_checked)]
