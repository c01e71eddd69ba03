"""An action's working directory, with its files, archives and the application's lib folder, as Oozie sets it up."""

from __future__ import annotations

import os
import shutil
import zipfile
from pathlib import Path
from typing import Any

from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.store import split_uri
from airconditioner.runtime.oozie.stores import Files


class Workplace:
    """`files`, `archives` and `libraries` are local paths, by their names in the working `folder`."""

    def __init__(self, scratch: Path, dag: Any, application: str, remote: Files) -> None:
        self.folder = scratch / "work"
        self.folder.mkdir()
        self.scratch = scratch
        self.remote = remote
        self.files: dict[str, Path] = {}
        self.archives: dict[str, Path] = {}
        self.libraries: dict[str, Path] = {}
        self._dag, self._application = dag, application
        self._fetched = 0

    def fill(self, files: list[str], archives: list[str]) -> None:
        for name, path in self._named(files):
            self.files[name] = self.folder / name
            if path.is_dir():
                shutil.copytree(path, self.files[name], dirs_exist_ok=True)
            else:
                shutil.copyfile(path, self.files[name])
            _make_executable(self.files[name])
        for name, path in self._named(archives):
            self.archives[name] = path
            if zipfile.is_zipfile(path):
                shutil.unpack_archive(path, self.folder / name, "zip")
            else:
                shutil.unpack_archive(path, self.folder / name, "tar", filter="tar")  # "data" refuses a venv's links.
            _make_executable(self.folder / name)
        lib = local_path(self._dag, f"{self._application}/lib")
        for path in sorted(filter(Path.is_file, lib.rglob("*"))):
            if not (self.folder / path.name).exists():
                self.libraries[path.name] = path
                if path.suffix == ".jar":
                    (self.folder / path.name).symlink_to(path)
                else:
                    shutil.copyfile(path, self.folder / path.name)
                    _make_executable(self.folder / path.name)

    def own_or_fetched(self, written: str) -> Path:
        """For a script or a jar, which may be one of the working directory."""
        is_here = not split_uri(written)[0] and not written.startswith("/") and (self.folder / written).exists()
        return self.folder / written if is_here else self.fetch(written.partition("#")[0])

    def fetch(self, written: str) -> Path:
        """A relative path lies in the application."""
        if not split_uri(written)[0] and not written.startswith("/"):
            path = local_path(self._dag, f"{self._application}/{written}")
            if not path.exists():
                raise ActionError(f"the application has no file {written}; put it at {path}", "JA008")
            return path
        store, uri = self.remote.locate(written)
        if store.status(uri) is None:
            raise ActionError(f"the file {uri} does not exist", "JA008")
        self._fetched += 1
        path = self.scratch / str(self._fetched) / uri.rpartition("/")[2]
        path.parent.mkdir()
        store.download(uri, path)
        return path

    def _named(self, listed: list[str]) -> list[tuple[str, Path]]:
        found = []
        for written in (part.strip() for text in listed for part in text.split(",") if part.strip()):
            source, _, name = written.partition("#")
            path = self.fetch(source)
            if "/" in name or name == "..":
                raise ActionError(f"in {written}, what follows # must be a plain name")
            found.append((name or path.name, path))
        return found


def _make_executable(root: Path) -> None:
    """As YARN does. A checkout or a zip file may have lost a script's mode."""
    inside = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    for path in (root, *inside):
        if not path.is_symlink():
            path.chmod(0o700)


def local_path(dag: Any, relative: str) -> Path:
    """In the first of the folders where Airflow looks for the DAG's templates that has it."""
    candidates = [
        Path(os.path.normpath(Path(folder, relative))) for folder in (*(dag.template_searchpath or ()), dag.folder)
    ]
    return next(filter(Path.exists, candidates), candidates[0])
