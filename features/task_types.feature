Feature: Task types
  Each built-in type runs in Airflow.

  Scenario: bash and dummy, with a script from beside the YAML
    Given the game jelly, which has all of these tasks:
      """
      script: {type: bash, bash_command: scripts/hello.sh}
      done: {type: dummy}
      """
    And the file "scripts/hello.sh":
      """
      echo "hello {{ params.game }} on {{ ds }}"
      """
    When jelly runs
    Then the tasks end as script: success, done: success
    And task script puts out "hello jelly on 2026-03-04"

  Scenario: time_sensor and time_delta wait until their time has come
    Given the game jelly, which has all of these tasks:
      """
      midnight: {type: time_sensor, target_time: 0:00}
      passed: {type: time_delta, delta: !timedelta 2h}
      far_off: {type: time_delta, delta: 9999 weeks, timeout: 0, soft_fail: true}
      """
    When jelly runs
    Then the tasks end as midnight: success, passed: success, far_off: skipped

  Scenario: mysql, sql and sql_sensor work on a real database
    Given a MariaDB behind the connection "mysql_default"
    And the database holds:
      """
      CREATE TABLE sales (game TEXT, day DATE)
      """
    And the game jelly, which has all of these tasks:
      """
      by_default: {type: mysql, sql: insert.sql}
      by_name: {type: mysql, mysql_conn_id: nowhere, sql: insert.sql}
      any_database: {type: sql, conn_id: mysql_default, sql: "INSERT INTO sales VALUES (%(name)s, NULL)", parameters: {name: o'brien}}
      arrived: {type: sql_sensor, conn_id: mysql_default, sql: "SELECT COUNT(*) FROM sales WHERE game = 'jelly'"}
      never: {type: sql_sensor, conn_id: mysql_default, sql: SELECT 0, timeout: 0, soft_fail: true}
      """
    And the file "insert.sql":
      """
      INSERT INTO sales VALUES ('{{ params.game }}', '{{ ds }}')
      """
    And the file "dependencies.yaml":
      """
      arrived: [by_default]
      """
    When jelly runs
    Then the tasks end as by_default: success, by_name: failed, any_database: success, arrived: success, never: skipped
    And the query "SELECT * FROM sales ORDER BY game" gives "jelly 2026-03-04; o'brien None"

  Scenario: task waits for a task in another DAG's run
    Given the file "tasks.yaml":
      """
      settle: {type: dummy}
      settled: {type: task, external_dag_id: payments, external_task_id: settle, timeout: 0}
      """
    And the file "clusters.yaml":
      """
      {paying: settle, waiting: settled}
      """
    And the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}}
      payments: {clusters: paying}
      jelly: {clusters: waiting}
      """
    When payments runs for 2026-03-04
    And jelly runs for 2026-03-05
    Then the run is a failure
    When jelly runs for 2026-03-04
    Then the run is a success

  Scenario: fail fails the run and is never retried
    Given the module "log.py" in the dags folder:
      """
      from pathlib import Path

      def note(context):
          with Path(__file__).with_name("notes").open("a") as notes:
              print(context["exception"], file=notes)
      """
    And the game jelly, which has all of these tasks:
      """
      give_up:
        type: fail
        message: no input for {{ params.game }}
        retries: 3
        retry_delay: 0s
        on_retry_callback: log.note
        on_failure_callback: log.note
      """
    When jelly runs
    Then the run is a failure
    And the file "notes" in the dags folder holds the lines no input for jelly

  Scenario: trigger starts a run of another game
    Given the file "tasks.yaml":
      """
      work: {type: dummy}
      start: {type: trigger, trigger_dag_id: !format "payments_{platform}", trigger_run_id: from_jelly}
      """
    And the file "clusters.yaml":
      """
      {working: work, starting: start}
      """
    And the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}}
      payments_ios: {clusters: working}
      jelly: {clusters: starting}
      """
    When jelly runs
    Then the run is a success
    And payments_ios has the run "from_jelly"

  Scenario: Any operator by its dotted path
    Given the game jelly with the task: t: {type: airflow.providers.standard.operators.bash.BashOperator, bash_command: echo by path}
    When jelly runs
    Then task t puts out "by path"

  Scenario: A provider that is not installed, with the command that installs it
    Given the game jelly with the task: t: {type: airflow.providers.apache.kylin.operators.kylin_cube.KylinCubeOperator}
    Then building fails with a TaskTypeException at tasks.yaml:1, saying "pip install apache-airflow-providers-apache-kylin"

  Scenario: Callbacks are called from default_args, a cluster, a task and the DAG
    Given the module "alerts.py" in the dags folder:
      """
      from pathlib import Path

      class Notifier:
          def __init__(self, word: str):
              self.word = word

          def __call__(self, context):
              with Path(__file__).with_name("calls").open("a") as calls:
                  print(self.word, file=calls)

      def of_game(context): Notifier("default_args")(context)
      def of_cluster(context): Notifier("cluster")(context)
      def of_task(context): Notifier("task")(context)
      def of_dag(context): Notifier("dag")(context)
      """
    And the game jelly, which has all of these tasks:
      """
      t:
        type: bash
        bash_command: exit 1
        retries: 1
        retry_delay: 0s
        on_failure_callback: [alerts.of_task, !object {class: alerts.Notifier, word: object}]
      """
    And the game also says:
      """
      default_args: {owner: me, start_date: 2026-01-01, on_retry_callback: alerts.of_game}
      clusters: {all: {on_execute_callback: alerts.of_cluster}}
      on_failure_callback: alerts.of_dag
      """
    When jelly runs
    Then the file "calls" in the dags folder holds the lines cluster, default_args, cluster, task, object, dag

  Scenario: The example studio fills its warehouse
    Given the example studio
    And a MariaDB behind the connection "warehouse"
    And the database has the studio's tables
    And the database holds:
      """
      INSERT INTO events VALUES
        ('jelly_ios', '2026-02-25', 1, 0), ('jelly_ios', '2026-03-04', 1, 10), ('jelly_ios', '2026-03-04', 2, 0)
      """
    When I call: airconditioner run yaml jelly_ios --date 2026-03-04
    Then it exits with 0
    And the query "SELECT users, returned, net FROM userbase, retention, bookings" gives "2 1 7.00"
