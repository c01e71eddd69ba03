"""Writes a set of files whole, or not at all."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from airconditioner.diagnostics import listing


def write_files(folder: Path, files: Mapping[str, bytes | Path], *, replace: bool = False) -> None:
    """A path stands for a file to copy. Without `replace`, a file that is already there stops it."""
    taken = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    if taken and not replace:
        raise click.ClickException(f"{folder} already has {listing(taken, 4)}; choose another folder, or remove them")
    try:
        with ExitStack() as undo:
            staged = {}
            for name, content in files.items():
                path = folder / name
                for parent in reversed([parent for parent in path.parents if not parent.exists()]):
                    parent.mkdir()
                    undo.callback(_remove_if_empty, parent)
                staged[path] = path.with_name(f".{path.name}.new") if name in taken else path
                with staged[path].open("xb") as file:
                    undo.callback(staged[path].unlink, missing_ok=True)
                    file.write(b"" if isinstance(content, Path) else content)
                if isinstance(content, Path):
                    shutil.copy(content, staged[path])
            for path, written in staged.items():
                written.replace(path)
            undo.pop_all()
    except OSError as error:
        raise click.ClickException(f"cannot write to {folder}: {error.strerror}") from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
