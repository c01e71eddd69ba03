"""Airflow's own check of a DAG's params is left out for speed, so ours must refuse the same."""

import pytest

from airconditioner import AirconditionerException, DAGBuilder
from airconditioner.runtime.compat import Param
from tests.support.projects import GAME, check, write_project


@pytest.mark.parametrize("param", [Param(type="integer"), Param(0, minimum=1)], ids=["no default", "bad default"])
def test_a_param_object_without_a_valid_default_needs_a_game_without_schedule(param):
    game = {"platform": "ios", "default_args": {"owner": "me", "start_date": "2026-01-01"}, "params": {"limit": param}}

    assert "limit" in DAGBuilder(conf={"games": {"jelly": {**game, "schedule": None}}}).build()["jelly"].params
    with pytest.raises(AirconditionerException, match="limit"):
        DAGBuilder(conf={"games": {"jelly": game}}).build()


def test_a_param_that_suits_one_game_is_still_checked_for_the_others(tmp_path):
    games = GAME.replace("jelly", "default") + (
        "by_hand: {schedule: null, params: {limit: !param {type: integer}}}\n"
        "daily: {params: {limit: !param {type: integer}}}\n"
        "one: {params: {limit: !param {default: 1, type: integer}}}\n"
        "truth: {params: {limit: !param {default: true, type: integer}}}\n"
    )

    assert [problem.games for problem in check(write_project(tmp_path, games=games))] == [("daily",), ("truth",)]
