"""Coordinators and bundles as DAGs in real Airflow."""

import json
from datetime import UTC, datetime

import pendulum
import pytest
import time_machine

from airconditioner.oozie.times import time_text
from tests.oozie import apps
from tests.oozie.apps import coordinator, dataset, event
from tests.support import airflow_home
from tests.support.projects import check, write, write_project

NO_OP = apps.workflow(name="inner")


def scheduled(dag, count, *, catchup=None):
    """The runs that the scheduler would make, from what Airflow stores of the DAG."""
    from airflow.timetables.base import TimeRestriction

    from airconditioner.runtime import compat

    serialization = compat.load("airflow.serialization.serialized_objects.DagSerialization")
    stored = serialization.from_dict(json.loads(json.dumps(serialization.to_dict(dag))))
    dates = (date and pendulum.instance(date) for date in (stored.start_date, stored.end_date))
    restriction, last, found = TimeRestriction(*dates, stored.catchup if catchup is None else catchup), None, []
    while len(found) < count and (
        run := stored.timetable.next_dagrun_info(last_automated_data_interval=last, restriction=restriction)
    ):
        assert run.run_after == run.logical_date
        last = run.data_interval
        found.append(time_text(run.logical_date))
    return found


@pytest.mark.parametrize(
    ("frequency", "zone", "timetable", "expected"),
    [
        (
            "${coord:hours(12)}",
            "Europe/Berlin",
            "CronTriggerTimetable",
            ["28T06:30", "28T18:30", "29T06:30", "29T18:30"],
        ),
        ("30 6 * * 1,7", "UTC", "CronTriggerTimetable", ["28T06:30", "29T06:30"]),
        ("${minutes}", "UTC", "OozieTimetable", ["28T06:30", "28T23:10", "29T15:50"]),
        ("${coord:days(1)}", "Europe/Berlin", "OozieTimetable", ["28T06:30", "29T05:30", "30T05:30"]),
        ("${coord:endOfDays(1)}", "Europe/Berlin", "OozieTimetable", ["28T23:00", "29T22:00"]),
        ("0 7 L-2 * ?", "UTC", "OozieTimetable", ["29T07:00"]),
    ],
)
def test_runs_start_at_oozies_nominal_times_and_the_end_is_exclusive(frequency, zone, timetable, expected, dags_folder):
    text = coordinator(frequency, start="2026-03-28T06:30Z", end="2026-03-30T06:30Z", zone=zone)

    dag = apps.load(
        dags_folder,
        {"coordinator.xml": text, "workflow.xml": NO_OP, "job.properties": "minutes=1000\nairconditioner.catchup=true"},
    )["coord"]

    assert (type(dag.timetable).__name__, scheduled(dag, 9)) == (timetable, [f"2026-03-{time}Z" for time in expected])


@pytest.mark.parametrize(("frequency", "latest", "following"), [("5", "11:57", "12:02"), ("7", "11:55", "12:02")])
def test_history_is_not_replayed_but_stays_there_for_a_backfill(frequency, latest, following, dags_folder):
    files = {"coordinator.xml": coordinator(frequency, start="2016-06-01T12:02Z"), "workflow.xml": NO_OP}
    dag = apps.load(dags_folder, files)["coord"]

    with time_machine.travel(datetime(2026, 6, 3, 12, 0, tzinfo=UTC), tick=False):
        assert scheduled(dag, 2) == [f"2026-06-03T{latest}Z", f"2026-06-03T{following}Z"]
        assert scheduled(dag, 1, catchup=True) == ["2016-06-01T12:02Z"]
    assert "Oozie would catch up from 2016-06-01T12:02Z" in apps.problems(dags_folder / "app", files, "warning")[0]


def test_games_yaml_can_name_the_timetable(dags_folder):
    game = (
        "jelly: {platform: x, clusters: [all], timezone: Asia/Tokyo, default_args: {owner: me, start_date: "
        "2026-01-15}, schedule: {oozie: '%s'}}"
    )
    write_project(dags_folder / "yaml", games=game % "endOfMonths(1)")

    assert scheduled(airflow_home.load_file(dags_folder)["jelly"], 1, catchup=True) == ["2026-01-31T15:00Z"]
    (problem,) = check(write_project(dags_folder / "yaml", games=game % "0 0 * * 0"))
    assert "'0' is no weekday (1 is Sunday)" in problem.message


def test_the_workflow_gets_the_resolved_paths_and_times(dags_folder, tmp_path):
    for name in ("hours/0308-07", "hours/0309-06", "hours/0309-07", "rates/2026-03-02", "rates/2026-02-01", "b/0309"):
        write(tmp_path, f"{name}/_SUCCESS", "")
    for hour in range(8, 31):
        write(tmp_path, f"hours/03{8 + hour // 24:02}-{hour % 24:02}/_SUCCESS", "")
    zone, first = "America/Los_Angeles", "2026-01-01T08:00Z"
    body = (
        "<datasets><include>/shared/datasets.xml</include>"
        + dataset("hours", "${root}/hours/${MONTH}${DAY}-${HOUR}", "${coord:hours(1)}", first, zone)
        + dataset("out", "${out}", initial=first, zone=zone)
        + "".join(dataset(name, f"${{root}}/{name}/${{MONTH}}${{DAY}}", more="<done-flag/>") for name in "ab")
        + "</datasets><input-events>"
        + event("data-in", "day", "hours", "current(-(coord:hoursInDay(-1) - 1))", "current(0)", is_range=True)
        + event("data-in", "rates", "rates", "latest(0)", "latest(-1)")
        + "".join(event("data-in", name, name, "current(coord:tzOffset() / 420 - 1)") for name in "ab")
        + '</input-events><input-logic><and><data-in dataset="day"/><data-in dataset="rates"/>'
        + '<or name="either"><data-in dataset="a"/><data-in dataset="b"/></or></and></input-logic>'
        + f"<output-events>{event('data-out', 'out', 'out', 'current(0)')}</output-events>"
    )
    handed = {
        **{name: f"${{coord:dataIn('{name}')}}" for name in ("day", "rates", "either")},
        "out": "${coord:dataOut('out')}",
        "date": "${coord:formatTime(coord:dateOffset(coord:nominalTime(), -1, 'MONTH'), 'yyyyMMdd')}",
        "times": "${coord:dateTzOffset(coord:nominalTime(), 'PST')} ${coord:epochTime(coord:nominalTime(), 'false')}",
        "names": "${coord:name()} ${coord:user()} ${coord:conf('a.b')}",
    }
    files = {
        "coordinator.xml": coordinator(start=first, zone=zone, body=body, properties=handed),
        "shared/datasets.xml": "<datasets>"
        + dataset("rates", "${root}/rates/${YEAR}-${MONTH}-${DAY}")
        + dataset("out", "/overridden")
        + "</datasets>",
        "workflow.xml": apps.workflow(apps.echo("a", late="${late}", **{name: f"${{{name}}}" for name in handed})),
        "job.properties": f"root=file://{tmp_path}\nout=${{root}}/out/${{YEAR}}${{MONTH}}${{DAY}}\nuser.name=etl\na.b=c\nlate=/x/${{date}}",
    }

    run = apps.run(dags_folder, files, "coord", date="2026-03-09T07:00")

    seen = {name: value.replace(f"file://{tmp_path}/", "") for name, value in run.outputs["a"].items()}
    day = seen.pop("day").split(",")
    assert (len(day), day[0], day[-1]) == (23, "hours/0309-07", "hours/0308-09")
    assert seen == {
        "rates": "rates/2026-03-02,rates/2026-02-01",
        "either": "b/0309",
        "out": "out/20260309",
        "date": "20260209",
        "late": "/x/20260209",
        "times": "2026-03-09T00:00Z 1773039600",
        "names": "coord etl c",
    }
    assert [asset.uri for asset in apps.load(dags_folder, files)["coord"].get_task("end").outlets] == [
        f"file://{tmp_path}/out"
    ]


def waiting_for(uri, controls="", properties=None):
    body = (
        f"<controls>{controls}</controls><datasets>{dataset('d', uri)}</datasets>"
        f"<input-events>{event('data-in', 'in', 'd', 'current(0)')}</input-events>"
    )
    return coordinator(body=body, properties=properties)


def test_a_run_whose_inputs_do_not_come_in_time_fails_without_running_an_action(dags_folder, tmp_path):
    (tmp_path / "04").mkdir()
    files = {
        "coordinator.xml": waiting_for(f"file://{tmp_path}/${{DAY}}", "<timeout>0</timeout>"),
        "workflow.xml": apps.workflow(apps.echo("a")),
    }

    run = apps.run(dags_folder, files, "coord")

    assert (run.state, run.states["inputs"], run.states["a"]) == ("failed", "failed", "upstream_failed")


def test_hcatalog_partitions_are_awaited_through_hive(dags_folder, recorded):
    calls = recorded("hive", {"-e": "day=04/region=eu"})
    handed = {
        "filter": "${coord:dataInPartitionFilter('in', 'pig')}",
        "table": "${coord:databaseIn('in')}.${coord:tableIn('in')}",
    }
    files = {
        "coordinator.xml": waiting_for("hcat://meta:9083/db/logs/day=${DAY};region=eu", properties=handed),
        "workflow.xml": apps.workflow(apps.echo("a", filter="${filter}", table="${table}")),
    }

    run = apps.run(dags_folder, files, "coord")

    assert calls()[0]["command"][-1] == "SHOW PARTITIONS `db`.`logs` PARTITION(`day`='04', `region`='eu')"
    assert run.outputs["a"] == {"filter": "(day=='04' AND region=='eu')", "table": "db.logs"}


def test_controls_are_mapped_or_reported(dags_folder):
    controls = (
        "<timeout>${coord:hours(2) + 1}</timeout><concurrency>3</concurrency>"
        "<execution>LIFO</execution><throttle>5</throttle>"
    )
    files = {
        "coordinator.xml": waiting_for("file:///x/${DAY}", controls),
        "workflow.xml": NO_OP,
        "job.properties": "airconditioner.catchup=false",
    }

    dag = apps.load(dags_folder, files)["coord"]

    assert (dag.max_active_runs, dag.get_task("inputs").timeout, dag.get_task("inputs").mode) == (
        3,
        121 * 60,
        "reschedule",
    )
    throttle, order = apps.problems(dags_folder / "app", files, "warning")
    assert "<throttle> is not carried over" in throttle
    assert "execution order is not carried over" in order


def test_a_coordinator_with_undefined_properties_has_no_schedule_and_lists_them(dags_folder):
    files = {
        "coordinator.xml": coordinator(start="${first}"),
        "workflow.xml": apps.workflow(apps.echo("a", x="${root}")),
    }

    assert not apps.load(dags_folder, files)["coord"].timetable.can_be_scheduled
    assert "no schedule until these are defined: first, root" in apps.problems(dags_folder / "app", files, "warning")[0]


def test_a_misspelt_property_is_shown_where_the_workflow_uses_it(dags_folder):
    files = {"coordinator.xml": coordinator(), "workflow.xml": apps.workflow(apps.echo("a", x="${ouput}"))}

    [warning] = [text for text in apps.problems(dags_folder / "app", files, "warning") if "ouput" in text]
    assert "workflow.xml:" in warning


def ranging(start, end):
    return coordinator(
        body=(
            f"<datasets>{dataset('d', '/x')}</datasets>\n"
            f"<input-events>{event('data-in', 'in', 'd', start, end, is_range=True)}</input-events>"
        )
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (coordinator("often"), "1: 'often' is no frequency"),
        (coordinator("0 0 30 2 ?"), "1: the cron line '0 0 30 2 ?' names no day that exists"),
        (coordinator("${coord:days(0)}"), "1: 'days(0)' is no frequency"),
        (coordinator(start="2026-01-01"), "2: '2026-01-01' is no time such as"),
        (coordinator(end="2025-01-01T00:00Z"), "2: the coordinator ends at 2025-01-01T00:00Z, not after its start"),
        (coordinator(zone="Berlin"), "2: 'Berlin' is no time zone"),
        (coordinator(properties={"x": "${coord:dataIn('in')}"}), "5: there is no data-in 'in'"),
        (coordinator(properties={"x": "${coord:current(0)}"}), "5: Oozie does not offer coord:current here"),
        (ranging("current(0)", "current(-1)"), "5: the range starts with current(0), which is after its end"),
        (ranging("latest(-1)", "current(0)"), "5: a range cannot start with latest(-1) and end with current(0)"),
        (ranging("current(0)", "current(0)").replace('dataset="d"', 'dataset="e"'), "5: there is no dataset 'e'"),
    ],
)
def test_a_mistake_in_a_coordinator_is_shown_at_its_line(text, expected, tmp_path):
    (problem,) = apps.problems(tmp_path, {"coordinator.xml": text, "workflow.xml": NO_OP})

    assert problem.startswith(f"coordinator.xml:{expected}")


def test_a_bundle_becomes_the_dags_of_its_coordinators(dags_folder):
    def member(name, properties, attributes=""):
        return (
            f'<coordinator name="{name}" {attributes}>'
            f"<app-path>${{apps}}/daily</app-path>{apps.configuration(properties)}</coordinator>"
        )

    members = member("eu", {"region": "eu-${stage}", "first": "${first}"}) + member(
        "us", {"region": "us", "first": "2027-01-01T00:00Z"}, 'enabled="false"'
    )
    files = {
        "all/bundle.xml": f'<bundle-app xmlns="uri:oozie:bundle:0.2" name="sales">{members}</bundle-app>',
        "all/job.properties": "apps=hdfs://nn/apps\nstage=test\nfirst=2026-01-01T00:00Z",
        "daily/coordinator.xml": coordinator(start="${first}", zone="${zone}"),
        "daily/coord-config-default.xml": apps.configuration({"zone": "GMT", "first": "never"}),
        "daily/workflow.xml": apps.workflow(apps.echo("a", region="${region}")),
    }

    dags = apps.load(dags_folder, files)

    assert {name: (list(dag.tags), dag.is_paused_upon_creation, dag.start_date.year) for name, dag in dags.items()} == {
        "eu": (["sales"], None, 2026),
        "us": (["sales"], True, 2027),
    }
    assert apps.run(dags_folder, files, "eu").outputs["a"] == {"region": "eu-test"}


def test_the_offset_between_zones_follows_a_zone_that_only_the_run_gives(dags_folder, tmp_path):
    dataset = apps.dataset("d", f"file://{tmp_path}/${{HOUR}}", "60")
    events = apps.event("data-out", "out", "d", "current(coord:tzOffset() / 60)")
    body = f"<datasets>{dataset}</datasets><output-events>{events}</output-events>"
    files = {"coordinator.xml": apps.coordinator(body=body, zone="${zone}"), "workflow.xml": apps.workflow()}

    run = apps.run(dags_folder, files, "coord", date="2026-03-04", conf={"zone": "Asia/Tokyo"})

    assert run.outputs["inputs"]["outputs"] == {"out": [f"file://{tmp_path}/15"]}
