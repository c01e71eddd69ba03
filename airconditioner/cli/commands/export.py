"""`airconditioner export`."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.named_files import NamedFiles
from airconditioner.cli.opening import open_path, quiet_airflow
from airconditioner.cli.output import count, show_problems
from airconditioner.cli.pools import as_json, pools_of
from airconditioner.cli.writing import write_files
from airconditioner.diagnostics import Report, exception_for


@click.command("export")
@options.project
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@options.environment
def command(path: Path, out: Path, env: str | None) -> None:
    """Write each game as a plain Python DAG file, with the templates and modules that it needs."""
    files: dict[str, bytes | Path] = {}
    report, games, projects = Report(), 0, []
    with quiet_airflow():
        from airconditioner.export.dag_file import dag_file
        from airconditioner.runtime.compiler import building

        for usage in open_path(path, env).usages:
            compiler = usage.blueprint.compiler()
            projects.append(compiler.project)
            folder, extensions = compiler.project.folder, set[str]()
            named_files = NamedFiles(compiler.resolver)
            report.add(compiler.project.faults)
            for game in filter(usage.has_built, compiler.resolver.games):
                with building():
                    problems, spec, dag = compiled = compiler.compile(game)
                    compiler.vouch(compiled)
                if spec and dag and not problems.errors:
                    files.update(named_files.of_game(spec.plan))
                    if compiler.resolver.files_of_guest(game) is not None:
                        spec.kwargs.pop("template_searchpath")  # Its files now lie beside it.
                    with problems.noting():
                        files[_file_name(game, files)] = dag_file(
                            spec, compiler.lowering.binder.installed, folder
                        ).encode()
                    extensions.update(extension for task in dag.tasks for extension in task.template_ext)
                    games += 1
                report.add(problems, game)
            files.update([*_templates(folder, tuple(extensions), out), *_modules(folder)] if folder else ())
    if report.problems.errors:
        raise exception_for(report.problems.errors)
    if pools := pools_of(projects):
        files["pools.json"] = as_json(pools).encode()
    show_problems(report.problems)
    write_files(out, files)
    click.echo(f"Wrote {count(games, 'DAG file')} and {count(len(files) - games, 'other file')} to {out}")


def _file_name(game: str, taken: Collection[str]) -> str:
    """The suffix keeps it from hiding a module of the game's name, as the dags folder is on the import path."""
    name = re.sub(r"\W", "_", game).lower()[:200]
    while f"{name}_dag.py" in taken:
        name += "_"
    return f"{name}_dag.py"


def _templates(folder: Path, extensions: tuple[str, ...], out: Path) -> Iterator[tuple[str, bytes]]:
    """All files that the operators might render, since a name may be put together at run time."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        wanted = path.name.endswith(extensions) and not any(part.startswith(".") for part in name.parts)
        if wanted and path.is_file() and not path.resolve().is_relative_to(out.resolve()):
            yield name.as_posix(), path.read_bytes()


def _modules(folder: Path) -> Iterator[tuple[str, bytes]]:
    """The modules and packages beside the YAML that building imported."""
    for name in {name.partition(".")[0] for name in sys.modules}:
        loaded = Path(getattr(sys.modules.get(name), "__file__", None) or folder / name / "__init__.py")
        if loaded.resolve() in ((folder / f"{name}.py").resolve(), (folder / name / "__init__.py").resolve()):
            for path in [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]:
                yield path.relative_to(folder).as_posix(), path.read_bytes()
