"""What the parts of one DAG are translated with."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from airconditioner.oozie.actions import Mappers
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.library import Definition, Library
from airconditioner.oozie.needs import Needs


class Translation(NamedTuple):
    """What all workflows of one DAG share. `draft_of` gives the DAG that a workflow is on its own."""

    draft: Draft
    needs: Needs
    library: Library
    mappers: Mappers
    draft_of: Callable[[Definition], Draft | None]
