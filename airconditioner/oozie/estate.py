"""All DAGs under an Oozie path. Each is translated when it is first asked for, so a worker pays for one."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from airconditioner.diagnostics import Misread, Place, exception_for
from airconditioner.oozie.actions import Mapper, Mappers
from airconditioner.oozie.documents import documents_of
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.game import translate
from airconditioner.oozie.jobs import list_jobs
from airconditioner.oozie.library import Definition, Library
from airconditioner.oozie.properties import Properties, given_properties, read_properties
from airconditioner.source.documents import Documents


class Estate:
    """`files` and then `properties` lie over each application's own. No DAG gets an id that is `taken`."""

    def __init__(
        self,
        path: Path,
        properties: Mapping[str, object] | None = None,
        mappers: Mapping[str, Mapper] | None = None,
        *,
        files: Iterable[Path] = (),
        taken: Collection[str] = (),
    ) -> None:
        path = Path(os.path.normpath(path.absolute()))
        self._library = Library(path)
        self._mappers = Mappers(mappers)
        self._drafts: dict[str, Draft | None] = {}
        self.folder = self._library.root
        if not self._library.definitions:
            raise exception_for([self._library.why_empty(path)])
        overrides: Properties = {}
        try:
            for file in files:
                overrides.update(read_properties(file, file.name))
        except Misread as misread:
            raise exception_for([misread.problem]) from None
        self._jobs = list_jobs(self._library, {**overrides, **given_properties(properties or {}, "property")}, taken)

    @property
    def places(self) -> dict[str, Place]:
        """Where each DAG is defined, by its id."""
        return {dag_id: job.place for dag_id, job in self._jobs.items()}

    def draft(self, dag_id: str) -> Draft:
        draft = self._drafts.get(dag_id)
        if draft is None:
            self._drafts[dag_id] = None
            draft = self._drafts[dag_id] = translate(self._jobs[dag_id], self._mappers, self._draft_of)
        return draft

    def documents(self, dag_id: str) -> Documents:
        return documents_of(self.draft(dag_id), self.folder)

    def files(self, dag_id: str) -> dict[str, Path]:
        return self.draft(dag_id).files

    def _draft_of(self, definition: Definition) -> Draft | None:
        dag_id = next((dag_id for dag_id, job in self._jobs.items() if job.definition.path == definition.path), None)
        if dag_id is not None and dag_id in self._drafts and self._drafts[dag_id] is None:
            raise Misread(
                definition.name.place, "this workflow calls itself through its sub-workflows", "break the circle"
            )
        return None if dag_id is None else self.draft(dag_id)
