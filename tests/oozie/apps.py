"""Writes Oozie applications, and runs them in real Airflow."""

import sys
from xml.sax.saxutils import escape

from lxml import etree

from airconditioner.oozie.estate import Estate
from tests.support import airflow_home
from tests.support.projects import write

DAG_FILE = (
    'from airconditioner import DAGBuilder  # airflow DAG\nDAGBuilder(oozie_path="app").build(target=globals())\n'
)
KILL = '<kill name="fail"><message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message></kill>'


def tags(name, *values):
    return "".join(f"<{name}>{escape(str(value))}</{name}>" for value in values)


def configuration(properties, holder="configuration"):
    listed = "".join(
        f"<property>{tags('name', name)}{tags('value', value)}</property>\n" for name, value in properties.items()
    )
    return f"<{holder}>\n{listed}</{holder}>"


def action(name, body, ok="end", error="fail", attributes=""):
    return f'<action name="{name}" {attributes}>\n{body}\n<ok to="{ok}"/><error to="{error}"/></action>\n'


def decision(name, cases, default):
    listed = "".join(f'<case to="{to}">{escape(condition)}</case>' for to, condition in cases.items())
    return f'<decision name="{name}"><switch>{listed}<default to="{default}"/></switch></decision>\n'


def fork(name, *starts):
    return f'<fork name="{name}">' + "".join(f'<path start="{start}"/>' for start in starts) + "</fork>\n"


def shell(*command, more=""):
    return f"<shell>{tags('exec', command[0])}{tags('argument', *command[1:])}{more}</shell>"


def echo(name, ok="end", **values):
    """An action whose output is the values, as the program got them."""
    script = "import sys,javaproperties as j; print(j.dumps(dict(zip(sys.argv[1::2], sys.argv[2::2]))))"
    words = [word for pair in values.items() for word in pair]
    return action(name, shell(sys.executable, "-c", script, *words, more="<capture-output/>"), ok)


def sub_workflow(path, properties=None, propagate=False):
    inner = "<propagate-configuration/>" * propagate + (configuration(properties) if properties else "")
    return f"<sub-workflow>{tags('app-path', path)}{inner}</sub-workflow>"


def workflow(*nodes, name="wf", start=None, head=""):
    start = start or (nodes[0].split('"')[1] if nodes else "end")
    return (
        f'<workflow-app xmlns="uri:oozie:workflow:1.0" name="{name}">{head}\n<start to="{start}"/>\n'
        f'{"".join(nodes)}{KILL}\n<end name="end"/>\n</workflow-app>'
    )


def coordinator(
    frequency="${coord:days(1)}",
    *,
    start="2026-01-01T00:00Z",
    end="2099-01-01T00:00Z",
    zone="UTC",
    body="",
    properties=None,
    name="coord",
    path=".",
):
    return (
        f'<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="{name}" frequency="{frequency}"\n'
        f' start="{start}" end="{end}" timezone="{zone}">\n{body}\n<action><workflow>{tags("app-path", path)}'
        f"{configuration(properties or {})}</workflow></action></coordinator-app>"
    )


def dataset(name, uri, frequency="${coord:days(1)}", initial="2026-01-01T00:00Z", zone="UTC", more=""):
    return (
        f'<dataset name="{name}" frequency="{frequency}" initial-instance="{initial}" timezone="{zone}">'
        f"{tags('uri-template', uri)}{more}</dataset>\n"
    )


def event(tag, name, dataset, *instances, is_range=False):
    spelt = [f"${{coord:{instance}}}" for instance in instances]
    inner = tags("start-instance", spelt[0]) + tags("end-instance", spelt[1]) if is_range else tags("instance", *spelt)
    return f'<{tag} name="{name}" dataset="{dataset}">{inner}</{tag}>\n'


def write_app(folder, files):
    """`files` is a workflow's text, or texts by file name."""
    for name, text in ({"workflow.xml": files} if isinstance(files, str) else files).items():
        write(folder, name, text)
    return folder


def load(dags_folder, files):
    write_app(dags_folder / "app", files)
    (dags_folder / "dags.py").write_text(DAG_FILE)
    return airflow_home.load_file(dags_folder / "dags.py")


def run(dags_folder, files, dag_id="wf", **options):
    return airflow_home.run(load(dags_folder, files)[dag_id], **options)


def drafts(folder, files, **options):
    estate = Estate(write_app(folder, files), **options)
    return {dag_id: estate.draft(dag_id) for dag_id in estate.places}


def problems(folder, files, severity="error", **options):
    """Each as its file, its line and its words."""
    found = (problem for draft in drafts(folder, files, **options).values() for problem in draft.problems)
    return [f"{problem.place}: {problem.message}; {problem.hint}" for problem in found if problem.severity == severity]


def failure_of(task_id):
    """What wf:errorMessage would give for a task of the latest run."""

    from airflow.models.dagrun import DagRun

    run = max(DagRun.find(), key=lambda run: run.id)
    instance = next(each for each in run.get_task_instances() if each.task_id == task_id)
    return instance.xcom_pull(task_ids=task_id, key="oozie")["message"]


def properties_in(path):
    return {entry.findtext("name"): entry.findtext("value") for entry in etree.parse(path).getroot()}
