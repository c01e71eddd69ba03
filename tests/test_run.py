"""What `run` does beyond the features: stopping, passing over tasks, and keeping runs apart."""

import os
import subprocess
import sys

import psutil

from tests.support.projects import GAME, ROOT, airconditioner, write, write_project


def test_stopping_it_stops_the_task_starts_no_other_and_removes_the_home(tmp_path):
    tasks = "a: {type: bash, bash_command: 'touch $MARK; sleep 600'}\nb: {type: dummy, trigger_rule: all_done}"
    folder = write_project(tmp_path / "yaml", tasks, dependencies="b: a")
    command = [sys.executable, "-m", "airconditioner", "run", folder, "jelly"]
    variables = {**os.environ, "TMPDIR": str(tmp_path), "MARK": str(tmp_path / "started")}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "started").exists():
            assert not psutil.wait_procs([psutil.Process(process.pid)], timeout=0.2)[0], "it ended early"
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        output = process.stdout.read()
    alive = psutil.wait_procs(children, timeout=2)[1]
    assert process.returncode == 1
    assert output.split()[-2:] == ["started", "a"]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert list(tmp_path.glob("airconditioner-*")) == []


def test_a_sensor_on_another_dag_gives_up_unless_it_is_assumed_done(tmp_path):
    folder = write_project(tmp_path, "a: {type: task, external_dag_id: other, deferrable: true}")
    alone = airconditioner("run", folder, "jelly")
    assert (alone.returncode, "--assume-done a" in alone.stdout) == (1, True)
    assert airconditioner("run", folder, "jelly", "--assume-done", "a").returncode == 0


def test_it_says_when_ds_is_another_day_and_shows_no_traceback_without_frames(tmp_path):
    folder = write_project(tmp_path, "a: {type: fail, message: 'on {{ ds }}'}", GAME + "  timezone: Europe/London")
    output = airconditioner("run", folder, "jelly", "--date", "2026-07-01").stdout
    assert "note: ds is 2026-06-30" in output
    assert ("on 2026-06-30" in output, "Traceback" in output) == (True, False)


def test_a_trigger_finds_its_game_and_secrets_stay_out_of_the_log(tmp_path):
    tasks = "a: {type: trigger, trigger_dag_id: other}\nb: {type: bash, bash_command: 'echo {{ params.token }}; false'}"
    games = GAME + "  params: {token: hunter2}\nother: {platform: ios}"
    done = airconditioner("run", write_project(tmp_path, tasks, games, dependencies="b: a"), "jelly")
    assert "success         a" in done.stdout
    assert ("| ***" in done.stdout, "hunter2" in done.stdout) == (True, False)


def test_each_triggered_run_has_its_own_params_and_its_own_message(tmp_path):
    notifier = """
        import os
        from airconditioner.runtime.compat import AIRFLOW_3, load

        module = "airflow.sdk" if AIRFLOW_3 else "airflow.notifications.basenotifier"

        class Note(load(f"{module}.BaseNotifier")):
            template_fields = ("text",)

            def __init__(self, text):
                super().__init__()
                self.text = text

            def notify(self, context):
                with open(os.environ["NOTES"], "a") as notes:
                    print(self.text, file=notes)
    """
    tasks = """
        first: {type: trigger, trigger_dag_id: other, conf: {shared: a, own: b}}
        second: {type: trigger, trigger_dag_id: other}
        say:
          type: bash
          bash_command: "true"
          params: {own: d}
          on_success_callback: !object {class: notes.Note, text: "{{ params.shared }}{{ params.own }}"}
    """
    games = GAME + "other: {extends: jelly, clusters: [other], params: {shared: c}}"
    write(
        write_project(tmp_path, tasks, games, "all: [first, second]\nother: say", "second: first"), "notes.py", notifier
    )
    done = airconditioner("run", tmp_path, "jelly", env={**os.environ, "NOTES": str(tmp_path / "notes")})
    assert (tmp_path / "notes").read_text().split() == ["ab", "cd"], done.stdout


def test_the_example_with_a_custom_operator_runs():
    assert airconditioner("run", ROOT / "dags/store_reviews.py", "store_reviews").stdout.endswith(": success\n")
