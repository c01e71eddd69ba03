"""The inputs that benchmarks/growth times must be what they claim, or it would time the way to an error."""

import random

import pytest

from airconditioner.diagnostics import render
from benchmarks.growth import projects
from tests.support.projects import check, write


@pytest.mark.parametrize("title", projects.SHAPES)
def test_only_the_shape_of_mistakes_has_any(title, tmp_path):
    shape = projects.SHAPES[title][0]
    for name, lines in shape(40, random.Random(1)).items():
        write(tmp_path, name, "\n".join(lines))

    errors = check(tmp_path).errors

    assert len({game for error in errors for game in error.games}) == (39 if title == "mistakes" else 0), render(errors)
