"""Nominal times and dataset instances: the worked examples of Oozie's coordinator specification, and Java itself."""

import random
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import pytest
from croniter import croniter

from airconditioner.oozie import frequencies
from airconditioner.oozie.datasets import Dataset, Run
from airconditioner.oozie.date_format import formatted
from airconditioner.oozie.frequencies import MINUTE, nominal_times
from airconditioner.oozie.input_logic import judge, named_results
from airconditioner.oozie.times import parse_time, shifted, time_text, zone_named

pytestmark = pytest.mark.one_airflow
PACIFIC, LONDON = "America/Los_Angeles", "Europe/London"


def times_of(frequency, start, zone="UTC", processing="UTC"):
    moment = parse_time(start)
    times = nominal_times(frequency, moment, zone_named(zone), zone_named(processing))
    moment -= timedelta(hours=3)
    while moment := times.after(moment):
        yield moment


# The start, the zone, the frequency, the first nominal time, and the minutes to the second.
@pytest.mark.parametrize(
    ("start", "zone", "frequency", "first", "minutes"),
    [
        ("2009-01-01T08:00Z", "UTC", "days(1)", None, 1440),
        ("2009-01-01T08:00Z", PACIFIC, "days(2)", None, 2880),
        ("2009-03-08T08:00Z", LONDON, "days(1)", None, 1440),
        ("2009-03-08T08:00Z", PACIFIC, "days(1)", None, 1380),
        ("2009-03-08T08:00Z", "UTC", "days(2)", None, 2880),
        ("2009-03-08T08:00Z", PACIFIC, "days(2)", None, 2820),
        ("2009-03-08T08:00Z", PACIFIC, "hours(24)", None, 1440),
        ("2009-01-01T08:00Z", "UTC", "endOfDays(1)", "2009-01-02T00:00Z", 1440),
        ("2009-01-01T08:00Z", PACIFIC, "endOfDays(1)", "2009-01-02T08:00Z", 1440),
        ("2009-01-01T08:01Z", PACIFIC, "endOfDays(1)", "2009-01-02T08:00Z", 1440),
        ("2009-01-01T18:00Z", PACIFIC, "endOfDays(1)", "2009-01-02T08:00Z", 1440),
        ("2009-03-07T09:00Z", PACIFIC, "endOfDays(1)", "2009-03-08T08:00Z", 1380),
        ("2009-03-09T07:00Z", PACIFIC, "endOfDays(1)", "2009-03-10T07:00Z", 1440),
        ("2009-01-01T08:00Z", PACIFIC, "months(1)", None, 44640),
        ("2009-01-01T08:00Z", PACIFIC, "months(2)", None, 84960),
        ("2009-03-08T08:00Z", "UTC", "months(1)", None, 44640),
        ("2009-03-08T08:00Z", LONDON, "months(1)", None, 44580),
        ("2009-03-08T08:00Z", PACIFIC, "months(1)", None, 44580),
        ("2009-03-08T08:00Z", "UTC", "months(2)", None, 87840),
        ("2009-03-08T08:00Z", PACIFIC, "months(2)", None, 87780),
        ("2009-01-01T00:00Z", "UTC", "endOfMonths(1)", "2009-02-01T00:00Z", 40320),
        ("2009-01-31T08:00Z", "UTC", "endOfMonths(1)", "2009-02-01T00:00Z", 40320),
        ("2009-01-01T08:00Z", PACIFIC, "endOfMonths(1)", "2009-02-01T08:00Z", 40320),
        ("2009-02-02T08:00Z", PACIFIC, "endOfMonths(1)", "2009-03-01T08:00Z", 44580),
        ("2009-02-01T08:00Z", PACIFIC, "endOfMonths(1)", "2009-03-01T08:00Z", 44580),
        ("2017-01-04T00:00Z", "UTC", "endOfWeeks(1)", "2017-01-08T00:00Z", 10080),
        ("2017-01-08T08:00Z", "UTC", "endOfWeeks(1)", "2017-01-15T00:00Z", 10080),
        ("2017-03-06T08:00Z", PACIFIC, "endOfWeeks(1)", "2017-03-12T08:00Z", 10020),
    ],
)
def test_the_tables_of_frequencies(start, zone, frequency, first, minutes):
    one, two = islice(times_of(frequency, start, zone), 2)

    assert (time_text(one), (two - one) / MINUTE) == (first or start, minutes)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("10 9 * * *", "01-01T09:10 01-02T09:10"),
        ("0/20 9-17 * * 2-5", "01-01T09:00 01-01T09:20"),
        ("0 0 * * 1", "01-04T00:00 01-11T00:00"),
        ("0 23-1 1 JAN,mar ?", "01-01T00:00 01-01T01:00 01-01T23:00 03-01T00:00"),
        ("1 2 L-3 * *", "01-28T02:01 02-25T02:01"),
        ("1 2 LW * *", "01-30T02:01 02-27T02:01 03-31T02:01"),
        ("1 2 1W 2,3,8 ?", "02-02T02:01 03-02T02:01 08-03T02:01"),
        ("1 2 31W 4,5 ?", "05-29T02:01"),
        ("1 2 * 3 3#2", "03-10T02:01"),
        ("0 10 ? * 6L", "01-30T10:00 02-27T10:00"),
        ("0 10 ? * L", "01-03T10:00"),
        ("0 10 3 * MON", "01-03T10:00 01-05T10:00"),
    ],
)
def test_cron_lines(line, expected):
    found = islice(times_of(line, "2026-01-01T00:00Z"), len(expected.split()))

    assert " ".join(f"{time:%m-%dT%H:%M}" for time in found) == expected


def test_cron_is_read_in_the_processing_zone_and_shifted_only_if_a_day_or_more_apart():
    def hours(line, processing="UTC"):
        return [time.hour for time in islice(times_of(line, "2026-03-06T00:00Z", PACIFIC, processing), 6)]

    assert hours("0 12 * * *") == [12, 12, 11, 11, 11, 11]
    assert hours("0 0,12 * * *") == [0, 12, 0, 12, 0, 12]
    assert hours("0 12 * * *", "GMT+0200") == [10, 10, 9, 9, 9, 9]


def test_a_standard_cron_line_stands_in_only_where_it_gives_the_same_times():
    rng, standard = random.Random(4), 0
    choices = [
        "5",
        "7",
        "30",
        "hours(3)",
        "hours(5)",
        "days(1)",
        "days(2)",
        "days(7)",
        "months(1)",
        "months(3)",
        "months(5)",
        "endOfWeeks(1)",
    ]
    for _ in range(300):
        frequency = rng.choice([*choices, "0/15 9-17 * * 2-6", "5 4 1/10 2-11/3 ?", "0 0 ? * SAT-MON", "0 0 L * ?"])
        start = datetime(2024, 1, 1, tzinfo=UTC) + rng.randrange(10**6) * MINUTE
        zone = rng.choice(["UTC", "UTC", PACIFIC])
        if line := nominal_times(frequency, start, zone_named(zone)).standard:
            standard += 1
            expected = list(islice(times_of(frequency, time_text(start), zone), 30))
            theirs = croniter(line, start - timedelta(seconds=1) + (frequency == "endOfWeeks(1)") * MINUTE)
            assert [theirs.get_next(datetime) for _ in expected] == expected, (frequency, start, line)

    assert standard > 100


def test_the_next_time_takes_a_few_steps_however_old_the_coordinator_is(monkeypatch):
    steps = []
    monkeypatch.setattr(frequencies, "shifted", lambda *arguments: steps.append(1) or shifted(*arguments))
    times = nominal_times("5", parse_time("2016-01-01T00:02Z"), zone_named(PACIFIC))

    assert time_text(times.after(parse_time("2026-06-01T12:00Z"))) == "2026-06-01T12:02Z"
    assert len(steps) < 6


def test_calendar_steps_and_date_patterns_agree_with_java():
    rng, asked, expected = random.Random(5), [], []
    changes = {
        PACIFIC: ["2026-03-08T10:00Z", "2026-11-01T09:00Z"],
        "Europe/Berlin": ["2026-03-29T01:00Z", "2026-10-25T01:00Z"],
        "America/Sao_Paulo": ["2017-10-15T03:00Z", "2018-02-18T02:00Z"],
    }
    for _ in range(3000):
        zone, unit, amount = (
            rng.choice(list(changes)),
            rng.choice(["days", "months"]),
            rng.randint(-400, 400) // rng.choice([4, 40]),
        )
        near = parse_time(rng.choice(changes[zone])) + rng.randint(-6, 6) * 30 * MINUTE
        start = shifted(near, -amount, unit, UTC)
        asked.append(f"{zone}|{start.timestamp() * 1000:.0f}|{unit}|{amount}")
        expected.append(f"{shifted(start, amount, unit, zone_named(zone)).timestamp() * 1000:.0f}")
    for _ in range(3000):
        zone, moment = (
            rng.choice(["UTC", "GMT+05:30"]),
            datetime(2020, 12, 20, tzinfo=UTC) + rng.randrange(4 * 10**6) * MINUTE,
        )
        fields = (
            letter * rng.randint(1, 3 if letter == "X" else 4) for letter in rng.sample("yYMwWDdFEuaHkKhmsSzZXG", 4)
        )
        pattern = "-'at o''clock'_''".join(fields)
        asked.append(f"{zone}|{moment.timestamp() * 1000:.0f}|{pattern}")
        expected.append(formatted(moment.astimezone(zone_named(zone)), pattern))

    java = subprocess.run(
        ["java", Path(__file__).with_name("Calendars.java")],
        input="\n".join(asked),
        capture_output=True,
        text=True,
        check=True,
    )

    assert [case for case in zip(asked, expected, java.stdout.splitlines(), strict=True) if case[1] != case[2]] == []


def dataset(frequency, initial="2009-01-01T24:00Z", zone="UTC"):
    template = "${YEAR}-${MONTH}-${DAY}T${HOUR}:${MINUTE}"
    return Dataset.of(
        {
            "frequency": frequency,
            "initial_instance": initial,
            "timezone": zone,
            "uri_template": template,
            "done_flag": "",
        },
        UTC,
    )


def instances(dataset, nominal, start, end=None, there=(), actual=None):
    return Run(parse_time(nominal), parse_time(actual or nominal), lambda paths: set(paths) & set(there)).uris(
        dataset, start, end
    )


@pytest.mark.parametrize(
    ("frequency", "instance", "expected"),
    [
        ("days(1)", "current(0)", "2009-05-30T00:00"),
        ("days(1)", "current(1)", "2009-05-31T00:00"),
        ("days(1)", "current(-3)", "2009-05-27T00:00"),
        ("days(7)", "current(0)", "2009-05-28T00:00"),
        ("days(7)", "current(-3)", "2009-05-07T00:00"),
        ("days(1)", "offset(1440, MINUTE)", "2009-05-31T00:00"),
        ("days(1)", "offset(-24, HOUR)", "2009-05-29T00:00"),
        ("days(1)", "offset(1, MONTH)", "2009-06-30T00:00"),
        ("days(1)", "offset(-90, MINUTE)", "2009-05-29T00:00"),
        ("days(7)", "offset(1, DAY)", "2009-05-28T00:00"),
        ("days(7)", "offset(-7, DAY)", "2009-05-21T00:00"),
        ("days(1)", "2009-02-03T00:00Z", "2009-02-03T00:00"),
    ],
)
def test_single_instances(frequency, instance, expected):
    initial = "2009-01-07T24:00Z" if frequency == "days(7)" else "2009-01-01T24:00Z"

    assert instances(dataset(frequency, initial), "2009-05-29T24:00Z", instance) == [expected]


def test_ranges_list_the_newest_first_and_nothing_before_the_first_instance():
    hourly, daily = dataset("60", "2009-01-01T01:00Z"), dataset("days(1)", "2009-01-01T00:00Z")

    def clock(*ends):
        return [uri[-5:] for uri in instances(hourly, "2009-01-01T03:00Z", *ends)]

    assert clock("current(-5)", "current(0)") == ["03:00", "02:00", "01:00"]
    assert clock("offset(-90, MINUTE)", "offset(59, MINUTE)") == ["03:00", "02:00"]
    assert clock("absolute(2009-01-01T02:00Z)", "current(1)") == ["04:00", "03:00", "02:00"]
    assert clock("current(-3)") == []
    assert len(instances(daily, "2009-03-05T00:00Z", "endOfMonths(-1)", "current(0)")) == 5
    assert len(instances(daily, "2009-03-05T00:00Z", "endOfWeeks(-2)", "current(0)")) == 12


def test_a_uri_is_evaluated_once_more_for_each_instance():
    unpadded = dataset("days(1)")._replace(uri_template="/m=${MONTH + 0}/d=${DAY}")

    assert instances(unpadded, "2009-03-05T00:00Z", "current(0)") == ["/m=3/d=05"]


def test_latest_and_future_count_only_what_is_there():
    daily, there = dataset("days(1)", "2009-01-01T00:00Z"), [f"2009-01-{day:02}T00:00" for day in (1, 2, 3, 5, 7, 10)]

    def days(*ends, **options):
        found = instances(daily, "2009-01-04T00:00Z", *ends, there=there, **options)
        return found and [int(uri[8:10]) for uri in found]

    assert days("latest(0)", actual="2009-06-01T00:00Z") == [10]
    assert days("latest(-2)", "latest(-1)", actual="2009-01-10T00:00Z") == [7, 5]
    assert days("latest(-3)") is None
    assert days("future(0, 10)", "future(2, 10)") == [5, 7, 10]
    assert days("future(2, 5)") is None


@pytest.mark.parametrize(
    ("nominal", "zone", "steps", "hours", "days"),
    [
        ("2009-01-01T08:00Z", PACIFIC, 0, 24, 31),
        ("2009-03-08T08:00Z", "UTC", 0, 24, 31),
        ("2009-03-08T08:00Z", LONDON, 0, 24, 31),
        ("2009-03-08T08:00Z", PACIFIC, 0, 23, 31),
        ("2009-03-08T08:00Z", PACIFIC, 1, 24, 30),
        ("2009-03-07T08:00Z", PACIFIC, 1, 23, 30),
        ("2009-11-01T08:00Z", PACIFIC, 0, 25, 30),
        ("2009-02-01T00:00Z", "UTC", 0, 24, 28),
        ("2009-02-01T00:00Z", "UTC", -1, 24, 31),
        ("2009-02-01T00:00Z", PACIFIC, 0, 24, 31),
    ],
)
def test_the_tables_of_hours_in_a_day_and_days_in_a_month(nominal, zone, steps, hours, days):
    daily, monthly = (dataset(frequency, "2008-01-01T08:00Z", zone) for frequency in ("days(1)", "months(1)"))

    assert (daily.hours_in_day(parse_time(nominal), steps), monthly.days_in_month(parse_time(nominal), steps)) == (
        hours,
        days,
    )


THERE = {
    "full": [("f1", True), ("f2", True)],
    "half": [("h1", False), ("h2", True)],
    "other": [("o1", True), ("o2", False)],
    "open": None,
}
FULL, HALF, OTHER = ({"input": name} for name in ("full", "half", "other"))


@pytest.mark.parametrize(
    ("rule", "minutes", "expected"),
    [
        ({"or": [HALF, {"input": "open"}, FULL]}, 0, ("met", ["f1", "f2"])),
        ({"and": [FULL, HALF]}, 0, ("unmet", [])),
        ({"and": [FULL, HALF], "min": "1"}, 0, ("met", ["f1", "f2", "h2"])),
        ({"or": [{**HALF, "min": "2"}, OTHER], "min": "1"}, 0, ("met", ["o1"])),
        ({"or": [{**HALF, "wait": "10"}, FULL]}, 9, ("waiting", [])),
        ({"or": [{**HALF, "wait": "10"}, FULL]}, 10, ("met", ["f1", "f2"])),
        ({**HALF, "min": "1", "wait": "10"}, 10, ("met", ["h2"])),
        ({"combine": ["half", "other"]}, 0, ("met", ["o1", "h2"])),
    ],
)
def test_input_logic(rule, minutes, expected):
    assert judge(rule, THERE, minutes * MINUTE) == expected
    assert expected[0] != "met" or named_results({"and": [{**rule, "name": "n"}]}, THERE) == {"n": expected[1]}
