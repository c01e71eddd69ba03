"""A folder or a file as it is at a git revision."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click


@contextmanager
def folder_at(folder: Path, revision: str) -> Iterator[Path | None]:
    """None if the folder is not in that revision. The repository's index and work tree are not touched."""
    if folder.is_file():
        with folder_at(folder.parent, revision) as above:
            yield above / folder.name if above and (above / folder.name).exists() else None
        return
    with TemporaryDirectory(prefix="airconditioner-") as scratch:
        copy = Path(scratch, "tree", folder.resolve().name)  # An Oozie DAG may take its id from the name.
        copy.mkdir(parents=True)

        def git(*arguments: str) -> str:
            environment = {**os.environ, "GIT_INDEX_FILE": str(Path(scratch, "index"))}
            try:
                done = subprocess.run(
                    ["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=True
                )
            except FileNotFoundError:
                raise click.ClickException("--base needs git, which is not installed") from None
            except subprocess.CalledProcessError as error:
                raise click.UsageError(f"git cannot read {revision!r} in {folder}: {error.stderr.strip()}") from None
            return done.stdout.rstrip("\n")

        commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if not git("ls-tree", commit, "."):
            yield None
            return
        git("-C", git("rev-parse", "--show-toplevel"), "read-tree", f"{commit}:{git('rev-parse', '--show-prefix')}")
        git("-C", git("rev-parse", "--show-toplevel"), "checkout-index", "--all", f"--prefix={copy}/")
        yield copy
