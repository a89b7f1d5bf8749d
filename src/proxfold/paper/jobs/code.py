"""A fingerprint of the code that a script runs, blind to comments, docstrings and layout."""

import ast
import functools
import hashlib
import os
from collections.abc import Iterator
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

import proxfold

_SOURCE_ROOT = Path(proxfold.__file__).parent.parent
# This package decides whether and where a job runs, and has no part in its result.
_MACHINERY = Path(__file__).parent
_NUMERICAL_LIBRARIES = {
    "keras": "keras",
    "matplotlib": "matplotlib",
    "numpy": "numpy",
    "pandas": "pandas",
    "pywt": "pywavelets",
    "scipy": "scipy",
    "skimage": "scikit-image",
}


class Code(NamedTuple):
    """What a script runs: a digest of each file's syntax tree, and its libraries' versions."""

    files: dict[str, str]
    versions: dict[str, str]


@functools.cache
def code_of(script: Path, modules: tuple[str, ...] = ()) -> Code:
    """Follow the imports of a script, and these modules, through the package and its folder."""
    roots = (_SOURCE_ROOT, script.parent)
    files, libraries, seen = {}, set(), set()
    pending = {script, *(file for module in modules for file in _files_of(module, roots))}
    while pending:
        seen.add(path := pending.pop())
        root = script.parent if path.is_relative_to(script.parent) else _SOURCE_ROOT
        name = path.relative_to(root)
        if not path.is_relative_to(_MACHINERY):
            files[name.as_posix()], imports = _read(path, ".".join(name.parent.parts))
            libraries |= {module.partition(".")[0] for module in imports}
            pending |= {file for module in imports for file in _files_of(module, roots)} - seen
    packages = {_NUMERICAL_LIBRARIES[name] for name in libraries & _NUMERICAL_LIBRARIES.keys()}
    if "keras" in packages:
        packages.add(os.environ.get("KERAS_BACKEND", "tensorflow"))
    return Code(dict(sorted(files.items())), {name: _version(name) for name in sorted(packages)})


def imports_of(script: Path) -> frozenset[str]:
    """Return the dotted names that a script itself imports."""
    return _read(script, "")[1]


_version = functools.cache(metadata.version)


@functools.cache
def _read(path: Path, package: str) -> tuple[str, frozenset[str]]:
    """Return the digest of one file's syntax tree, and all that it imports."""
    tree = ast.parse(path.read_bytes(), path)
    imports: set[str] = set()
    aliases, attributes = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
            aliases |= {alias.asname for alias in node.names if alias.name == proxfold.__name__}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package or "__main__")
            imports |= {f"{module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            attributes.add((node.value.id, node.attr))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    # `proxfold.solve` imports its module when it is first used.
    aliases.add(proxfold.__name__)
    imports |= {f"{proxfold.__name__}.{name}" for owner, name in attributes if owner in aliases}
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest()[:16], frozenset(imports)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@functools.cache
def _files_of(name: str, roots: tuple[Path, Path]) -> tuple[Path, ...]:
    """Return the files that importing this dotted name executes."""
    root = roots[0] if name.partition(".")[0] == proxfold.__name__ else roots[1]
    return tuple(file for file in _candidates(root, name.split(".")) if file.is_file())


def _candidates(root: Path, parts: list[str]) -> Iterator[Path]:
    for depth in range(1, len(parts) + 1):
        path = root.joinpath(*parts[:depth])
        yield from (path / "__init__.py", path.with_suffix(".py"))
        # A package that loads its names lazily lists their homes in a stub.
        if parts[depth:] and (stub := path / "__init__.pyi").is_file():
            for home in _read(stub, ".".join(parts[:depth]))[1]:
                if parts[depth] in (home.rpartition(".")[2], "*"):
                    yield from _candidates(root, home.split(".")[:-1])
