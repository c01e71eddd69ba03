"""A file that is cut gives just what it gives in one piece: the same records, or the same error."""

import gzip
import random

import pytest

from airconditioner import ConversionException, xml_to_avro
from airconditioner.xml_avro import jobs, pieces, planning, relay, settling
from airconditioner.xml_avro.jobs import Converter, Unproven
from airconditioner.xml_avro.processes import Processes

from .support import NUMBERED, OTHERS, XSI, array, field, ids, numbered, optional, read, record, write_numbered

pytestmark = pytest.mark.usefixtures("small_jobs")
SCHEMA = record(field("id", "int"), field("t", optional()), field("kids", array("R"), "element r"), OTHERS)


@pytest.fixture
def outcomes(monkeypatch):
    """Runs the jobs in this process, last first, and notes their outcomes."""
    noted = []

    def run(_, task, advance, jobs):
        converter = Converter(task, advance)
        for index in reversed(range(len(jobs))):
            noted.append(converter.run(jobs[index]))
            yield index, noted[-1]

    monkeypatch.setattr(Processes, "run", run)
    return noted


def tricky_document(chance):
    gap = chance.choice(["", "\n", "\n  ", "\r\n\t"])
    numbers = iter(range(10**6))

    def some(most=12):
        return "".join(
            f'{gap}<r id="{next(numbers)}"><t>é&amp;</t><n:o>x</n:o></r>' for _ in range(chance.randint(1, most))
        )

    tricks = [
        lambda: f"<!--{some()}-->",
        lambda: f"<![CDATA[{some()}]]>",
        lambda: f"<?pi {some()}?>",
        lambda: f'{gap}<r id="-1">{some()}</r>',
        lambda: f'{gap}<r id="-2"><t><![CDATA[{some()}]]></t></r>',
        lambda: f"<box>{some()}</box>",
        lambda: f"</shelf><shelf>{some()}",
        lambda: f"</shelf><case>{some()}</case><shelf>",
        lambda: f'</shelf><shelf xmlns:n="urn:{next(numbers)}">{some()}{gap}<r id="-3"><p><n:q/></p></r>',
        lambda: f'{gap}<r id="-4" extra="1"><t xsi:nil="true"/></r>{gap}<rr/>',
        lambda: f"<!--{gap}<r <broken {some()}</shelf></all>-->",
    ]
    faults = [f'{gap}<r id="é"/>', f'{gap}<r id="1"><t/><t/></r>', "&unknown;", "<open>", "<!--", "<u:v/>"]
    chosen = chance.sample(tricks, chance.randint(0, 3))
    body = [chance.choice(chosen)() if chosen and chance.random() < 0.4 else some() for _ in range(40)]
    if chance.random() < 0.4:
        body.insert(chance.randrange(len(body)), chance.choice(faults))
    encoding = chance.choice(["UTF-8", "UTF-8", "ISO-8859-1"])
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>' + chance.choice(["", '<!DOCTYPE all [<!ENTITY e "<r/>">]>'])
    xml = f'{prolog}<all xmlns:n="urn:n" {XSI}><shelf>{"".join(body)}</shelf></all><!--{some(3)}-->'
    return xml.encode(encoding)


def result(path, workers):
    output = path.with_name(f"{path.name}.{workers}")
    try:
        summary = xml_to_avro("r", SCHEMA, path, output, workers=workers)
    except ConversionException as error:
        (problem,) = error.problems
        if "well-formed" in problem.message:  # libxml2's columns and words vary with where its input pauses.
            return problem.place.line, "not well-formed"
        return problem.place[1:3], problem.message
    return read(output), summary.skipped


def test_tricky_documents(tmp_path, outcomes, monkeypatch):
    results = []
    for seed in range(150):
        chance = random.Random(seed)
        monkeypatch.setattr(pieces, "CHUNK_BYTES", chance.choice([7, 100, 2**20]))
        path = tmp_path / chance.choice([f"{seed}.xml", f"{seed}.xml", f"{seed}.xml.gz"])
        path.write_bytes((gzip.compress if path.suffix == ".gz" else bytes)(tricky_document(chance)))
        results.append(result(path, workers=1))
        assert result(path, workers=chance.randint(2, 3)) == results[-1], seed
        with monkeypatch.context() as patch:  # Each job now changes its parser several times.
            patch.setattr(relay, "LEG_BYTES", chance.choice([500, 2000]))
            patch.setattr(pieces, "CHUNK_BYTES", chance.choice([100, 400]))
            patch.setattr(jobs, "CHUNK_BYTES", 1000)
            patch.setattr(pieces, "_SMALL_BYTES", 0)
            patch.setattr(planning, "LIGHTEST_JOB", chance.choice([5000, 10**6]))
            assert result(path, workers=4) == results[-1], seed
    assert 30 < sum(isinstance(rows, list) for rows, _ in results) < 130
    assert 30 < sum(isinstance(outcome, Unproven) for outcome in outcomes) < len(outcomes) / 4


@pytest.mark.parametrize(
    "xml",
    [
        "<a>\n{}</a>",
        '<?xml version="1.0"?>\n{}',
        '<!DOCTYPE a [<!ENTITY e "x">]><!--\n  <r id="-1"> --><a xmlns="urn:a"><head/><b>\n{}</b></a>',
        "<all>" + "\n  <other/>" * 10 + "\n{}</all>",
    ],
)
def test_an_ordinary_file_is_cut_once_and_for_all(convert, outcomes, xml):
    assert [row["id"] for row in convert(xml.format(numbered(0, 400)), NUMBERED, workers=2)] == list(range(400))
    assert convert.summary.parts == len(outcomes) == 16


def test_a_file_whose_records_come_late_is_cut_too(convert, outcomes):
    xml = "<all>" + "\n  <other/>" * 110_000 + f"\n{numbered(0, 4000)}</all>"
    assert [row["id"] for row in convert(xml, NUMBERED, workers=2)] == list(range(4000))
    assert convert.summary.parts > 4


def test_a_wrong_cut_costs_two_more_rounds_at_most(convert, outcomes, monkeypatch):
    rounds = []
    mend = settling._without_unproven_cuts
    monkeypatch.setattr(settling, "_without_unproven_cuts", lambda *both: rounds.append(1) or mend(*both))
    xml = "".join(f"<shelf{n}>\n{numbered(n * 20, n * 20 + 20)}</shelf{n}>" for n in range(20))
    assert [row["id"] for row in convert(f"<all>{xml}</all>", NUMBERED, workers=4)] == list(range(400))
    assert len(rounds) == 3


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-2022-JP"])
def test_other_encodings_are_not_cut(convert, outcomes, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><all>\n{numbered(0, 100)}</all>'
    assert len(convert(xml.encode(encoding), NUMBERED, workers=2)) == 100 and len(outcomes) == 1


def test_real_processes_keep_the_order_and_report_the_first_error(tmp_path, convert):
    shares = []
    summary = xml_to_avro(*write_numbered(tmp_path, 1000), tmp_path / "out", workers=3, progress=shares.append)
    assert ids(tmp_path / "out") == list(range(1000)) and summary.parts == 24
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 1
    xml = f"<all>\n{numbered(0, 700)}  <r/>\n{numbered(0, 300)}<r/></all>"
    assert convert.error(xml, NUMBERED, workers=2).startswith("2102:3: field id")
