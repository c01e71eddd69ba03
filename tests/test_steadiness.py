"""A build that catches a file in the middle of its save."""

import pytest

from airconditioner import DAGBuilder, system_task_types
from tests.support.projects import write, write_project

WHOLE = "b: a\nc: [a, b]\n"


@pytest.mark.parametrize("name", ["dependencies.yaml", "dependencies/core.yml", "environments/prod/dependencies.yaml"])
@pytest.mark.parametrize("so_far", [None, "", "b: a\n", "b: a\nc: [a"], ids=["absent", "empty", "valid", "invalid"])
def test_the_dags_are_those_of_the_whole_file(tmp_path, name, so_far):
    write_project(tmp_path, "a: {type: saving}\nb: {type: dummy}\nc: {type: dummy}")
    (tmp_path / "dependencies.yaml").unlink()
    (tmp_path / "environments/prod").mkdir(parents=True)
    path = write(tmp_path, name, so_far or "")
    if so_far is None:
        path.unlink()

    def finish_the_save(**arguments):
        path.write_text(WHOLE)
        return system_task_types["dummy"](**arguments)

    builder = DAGBuilder(yaml_path=tmp_path, custom_task_types={"saving": finish_the_save}, environment="prod")

    assert builder.build(target={})["jelly"].get_task("c").upstream_task_ids == {"a", "b"}


def test_files_at_rest_are_built_once(tmp_path):
    made = []

    def counted(**arguments):
        made.append(write(tmp_path, "notes/todo.yaml", "not: ours"))
        return system_task_types["dummy"](**arguments)

    DAGBuilder(yaml_path=write_project(tmp_path, "a: {type: counted}"), custom_task_types={"counted": counted}).build()

    assert len(made) == 1
