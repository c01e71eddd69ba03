extract:
  type: python
  python_callable: jobs_for_everything.extract
  outlets: [!format "s3://lake/{game}"]
commands: {type: python, python_callable: jobs_for_everything.commands}
maybe: {type: dummy, run_if: "{{ params.full }}"}
route:
  type: branch
  cases: [{if: "{{ params.limit < 50 }}", then: small}]
  else: large
small: {type: dummy, start_date: 2026-06-01T09:00:00+09:00}
large: {type: jobs_for_everything.Greet, name: you, params: {own: 1}}
archive: {type: jobs_for_everything.shout, word: done, retries: 1}
load:
  type: mysql
  sql: load.sql
  on_retry_callback: [!object {class: jobs_for_everything.Notifier, channel: 007, patience: 2h}]
alert:
  type: bash
  bash_command: |
    echo '"); import os; print("'
    echo "{{ params.game }}" \
      done
1st-after.load: {type: time_delta, delta: !timedelta 1h}
dag: {type: time_sensor, target_time: 18:30}
start_cluster: {type: bash, bash_command: echo up}
stop_cluster: {type: bash, bash_command: echo down, teardown_of: start_cluster}
bookings:
  type: python
  python_callable: jobs_for_everything.show
  op_kwargs: {a: !output extract.rows, b: [!output commands]}
each_key: {type: bash, expand: {bash_command: !output extract.commands}}
each_command: {type: bash, expand: {bash_command: !output commands}}
each_call: {type: bash, expand_kwargs: [{bash_command: echo one}]}
settle: {type: sql_sensor, conn_id: warehouse, sql: SELECT 1}
start_jelly: {type: trigger, trigger_dag_id: jelly_ios}
give_up: {type: fail, message: no input}
