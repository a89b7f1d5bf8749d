"""A fingerprint of the code that a script runs, blind to comments, docstrings and layout."""

import ast
import functools
import hashlib
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import proxfold

_SOURCE_ROOT = Path(proxfold.__file__).parent.parent
_NUMERICAL_LIBRARIES = {
    "keras": "keras",
    "matplotlib": "matplotlib",
    "numpy": "numpy",
    "pandas": "pandas",
    "pywt": "pywavelets",
    "scipy": "scipy",
    "seaborn": "seaborn",
    "skimage": "scikit-image",
}


class Code(NamedTuple):
    """What a script runs: a digest of its syntax trees, and its libraries' versions."""

    digest: str
    versions: dict[str, str]


@functools.cache
def code_of(script: Path) -> Code:
    """Follow a script's imports through the package."""
    trees, libraries, pending = {}, set(), [script]
    while pending:
        path = pending.pop()
        if path not in trees:
            trees[path], imports = _read(path)
            libraries |= {name.partition(".")[0] for name in imports}
            pending += [file for name in imports for file in _files_of(name)]
    packages = {_NUMERICAL_LIBRARIES[name] for name in libraries & _NUMERICAL_LIBRARIES.keys()}
    if "keras" in packages:
        packages.add(os.environ.get("KERAS_BACKEND", "tensorflow"))
    digest = hashlib.sha256("".join(sorted(trees.values())).encode()).hexdigest()
    return Code(digest, {name: _version(name) for name in sorted(packages)})


_version = functools.cache(metadata.version)


@functools.cache
def _read(path: Path) -> tuple[str, frozenset[str]]:
    """Return the digest of one file's syntax tree, and all that it imports."""
    tree = ast.parse(path.read_bytes(), path)
    imports: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imports |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), frozenset(imports)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@functools.cache
def _files_of(name: str) -> tuple[Path, ...]:
    """Return the package's files that importing this dotted name executes."""
    return tuple(file for file in _candidates(name.split(".")) if file.is_file())


def _candidates(parts: list[str]) -> Iterator[Path]:
    if parts[0] == proxfold.__name__:
        for depth in range(1, len(parts) + 1):
            path = _SOURCE_ROOT.joinpath(*parts[:depth])
            yield from (path / "__init__.py", path.with_suffix(".py"))
