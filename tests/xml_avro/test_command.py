import json
import os
import pty
import subprocess
import sys
import textwrap

import pytest

from airconditioner.xml_avro import progress
from tests.support.projects import invoke

from .support import field, ids, numbered, record, write_numbered

ELEMENTS, ATTRIBUTES = "xmltoavro.skip.missing.elements", "xmltoavro.skip.missing.attributes"

PREFIXES = " ".join(f'xmlns:p{n}="u:"' for n in range(20))
FILLERS = {  # Each about 1 MB.
    "records": numbered(0, 4000),
    "other elements": f"<other><a/><a>{'x' * 70}</a></other>" * 10_000,
    "namespaces": f'<r id="1" text="" {PREFIXES}/>' * 3000,
}


@pytest.fixture
def arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.avsc").write_text(json.dumps(record(field("id", "int"))))
    (tmp_path / "r.xml").write_text('<all>\n<r id="1" k="v"/>\n<r id="2"><x/><x/></r></all>')
    return ["r", "r.avsc", "r.xml", "out"]


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


def test_it_ends_with_a_count_of_each_skipped_name(arguments, tmp_path):
    assert invoke("xml-to-avro", *arguments).output == (
        f"Wrote 2 records from 1 file to {tmp_path}/out\n"
        "Skipped, since the schema has no field for them:\n  2 element x\n  1 attribute k\n"
    )
    assert ids("out") == [1, 2]


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        (f"-D {ELEMENTS}=false", 1, "r.xml:3:11: error: the schema has no field for the element x"),
        (f"-D{ATTRIBUTES}=FALSE", 1, "r.xml:2:1: error: the schema has no field for the attribute k"),
        (f"-D {ELEMENTS}=true -D {ATTRIBUTES}=true", 0, "2 element x"),
        ("--no-skip-missing-elements", 1, "the element x"),
        ("--no-skip-missing-attributes", 1, "the attribute k"),
        ("-D mapreduce.job.queuename=etl", 0, "warning: -D mapreduce.job.queuename has no effect here"),
        (f"-D {ELEMENTS}=flase", 2, "is true or false, not 'flase'"),
        (f"-D {ELEMENTS}", 2, "KEY=VALUE"),
        (f"-D {ELEMENTS[:-1]}=false", 2, f"did you mean '{ELEMENTS}'?"),
        (f"-D {ELEMENTS}=false --skip-missing-elements", 2, "contradicts"),
        ("-D spark.master=local", 1, "the engine is local"),
    ],
)
def test_options(arguments, tmp_path, options, status, said):
    done = invoke("xml-to-avro", *options.split(), *arguments)
    assert done.exit_code == status and said in done.output
    assert (tmp_path / "out").exists() == (status == 0)


def test_the_command_imports_only_what_it_needs(arguments):
    code = """
        import sys
        from airconditioner.cli import main
        main(sys.argv[1:], standalone_mode=False)
        print(*sorted({name.partition(".")[0] for name in sys.modules}))
    """
    imported = set(python(code, "xml-to-avro", *arguments).split())
    assert "lxml" in imported and not imported & {"airflow", "pydantic", "yaml", "fsspec", "pyspark"}
    assert not set(python(code, "plan", "--help").split()) & {"lxml", "cramjam", "fsspec", "fastavro"}


def test_progress_comes_now_and_then(monkeypatch):
    lines, clock = [], iter([0, 1, 3, 4, 200])
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", clock.__next__)
        report = progress.progress_lines(lines.append, first_after=2, then_every=10)
        for share in (0.1, 0.25, 0.3, 0.5):
            report(share)
    assert lines == ["Converting: 25% after 3 s, about 9 s left", "Converting: 50% after 3 min, about 3 min left"]


@pytest.mark.parametrize("open_stream", [pty.openpty, os.pipe])
def test_long_work_shows_progress(tmp_path, open_stream):
    code = """
        import itertools, sys, time
        from airconditioner.cli import main
        time.monotonic = itertools.count(step=20).__next__
        main(sys.argv[1:])
    """
    reading, writing = open_stream()
    command = [sys.executable, "-c", textwrap.dedent(code), "xml-to-avro", *write_numbered(tmp_path, 10_000), "out"]
    subprocess.run(command, stderr=writing, cwd=tmp_path, check=True)
    shown = os.read(reading, 10_000).decode()
    assert "Converting: 4" in shown and ("\r" in shown) == os.isatty(writing)
    os.close(reading)
    os.close(writing)


def test_a_daemonic_process_and_a_script_without_a_main_guard_can_have_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys\nfrom airconditioner import xml_to_avro\n"
        "process = multiprocessing.get_context('fork').Process(\n"
        "    target=lambda: print(xml_to_avro(*sys.argv[1:], workers=2).parts), daemon=True)\n"
        "process.start()\nprocess.join()\n"
    )
    command = [sys.executable, script, *write_numbered(tmp_path, 40_000), tmp_path / "out"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "2\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("filler", FILLERS)
def test_memory_does_not_grow_with_the_input(tmp_path, filler):
    code = """
        import re, sys
        from airconditioner import xml_to_avro
        xml_to_avro(*sys.argv[1:], workers=1)
        print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    """
    arguments = write_numbered(tmp_path, 1)
    peaks = []
    for times in (25, 75):
        (tmp_path / "r.xml").write_text(f"<all><in>{FILLERS[filler] * times}{numbered(0, 1)}</in></all>")
        peaks.append(int(python(code, *arguments, tmp_path / f"out{times}")) / 1024)
    assert peaks[1] < min(200, peaks[0] + 15)
