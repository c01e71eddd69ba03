Feature: Values
  A value is read as its argument expects. Scalars follow YAML 1.2.

  Scenario Outline: <written> as <argument>
    Given the game jelly, which has all of these tasks:
      """
      t:
        type: bash
        bash_command: x
        <argument>: <written>
      """
    When Airflow loads the DAG file
    Then the <argument> of task t is <kind> "<value>"

    Examples:
      | argument          | written                  | kind      | value             |
      | retry_delay       | !timedelta 2w5d22h34m12s | timedelta | 19 days, 22:34:12 |
      | retry_delay       | !timedelta 1d30s         | timedelta | 1 day, 0:00:30    |
      | retry_delay       | 90                       | timedelta | 0:01:30           |
      | execution_timeout | 2h                       | timedelta | 2:00:00           |
      | execution_timeout | 1 hour 30 minutes        | timedelta | 1:30:00           |
      | execution_timeout | PT90M                    | timedelta | 1:30:00           |
      | queue             | 007                      | str       | 007               |
      | queue             | 1.10                     | str       | 1.10              |
      | queue             | no                       | str       | no                |
      | queue             | 18:30                    | str       | 18:30             |
      | depends_on_past   | on                       | bool      | True              |
      | depends_on_past   | "False"                  | bool      | False             |
      | retries           | 007                      | int       | 7                 |
      | env               | {A: 007, B: yes}         | dict      | {'A': '007', 'B': 'yes'} |

  Scenario Outline: <written> is refused
    Given the game jelly, which has all of these tasks:
      """
      t:
        type: dummy
        <argument>: <written>
      """
    Then building fails with a TaskTypeException at tasks.yaml:3, saying "<message>"
    And it lists nothing else

    Examples:
      | argument            | written          | message                             |
      | retry_delay         | !timedelta 5     | but is '5'                          |
      | retry_delay         | !timedelta 2x    | but is '2x'                         |
      | retry_delay         | !timedelta       | but is nothing                      |
      | execution_timeout   | 30               | must be a duration                  |
      | execution_timeout   | 1 month          | must be a duration                  |
      | retries             | many             | must be a whole number              |
      | depends_on_past     | maybe            | must be true or false               |
      | trigger_rule        | all_sucess       | did you mean 'all_success'?         |
      | on_failure_callback | !lambda x        | name it by its dotted path          |
      | doc                 | {{ params.x }}   | put quotes around text              |

  Scenario: A duration is whole wherever it is written
    Given the game jelly with the task: t: {type: task, external_dag_id: other, execution_delta: 1d 2h}
    And the game also says:
      """
      default_args: {owner: me, start_date: 2026-01-01, execution_timeout: 2 hours 15 minutes}
      """
    When Airflow loads the DAG file
    Then the execution_timeout of task t is timedelta "2:15:00"
    And the execution_delta of task t is timedelta "1 day, 2:00:00"

  Scenario: Names keep their spelling
    Given the game jelly, which has all of these tasks:
      """
      007: {type: dummy}
      1.10: {type: dummy}
      no: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      no: [007, 1.10]
      """
    When Airflow loads the DAG file
    Then the edges of jelly are 007 > no, 1.10 > no

  Scenario: In params, where nothing is expected, a number that would change its spelling is a warning
    Given the game jelly with the task: t: {type: bash, bash_command: "echo {{ params.country }} {{ params.at }} {{ params.v }}"}
    And the game also says:
      """
      params: {country: no, at: 18:30, v: 1.10}
      """
    When jelly runs
    Then task t puts out "no 18:30 1.1"
    And a warning is logged at games.yaml:5, saying "put quotes around it"

  Scenario: A duplicate key names both lines
    Given the game jelly, which has all of these tasks:
      """
      t:
        type: dummy
        retries: 1
        retries: 2
      """
    Then building fails with a TaskTypeException at tasks.yaml:4, saying "on lines 3 and 4"

  Scenario: Anchors and merge keys work
    Given the game jelly, which has all of these tasks:
      """
      .careful: &careful {type: dummy, retries: 5, queue: slow}
      t:
        <<: *careful
        retries: 1
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task | setting | value |
      | t    | retries | 1     |
      | t    | queue   | slow  |

  Scenario: !format fills in params while building, and leaves Jinja and the shell alone
    Given the game jelly, which has all of these tasks:
      """
      t:
        type: bash
        queue: !format "{platform}_workers"
        bash_command: !format "game=shell; echo {game} {{ ds }} ${game}"
      """
    When jelly runs
    Then task t puts out "jelly 2026-03-04 shell"
    And the queue of task t is str "ios_workers"

  Scenario: !param is a typed field that checks what a trigger gives
    Given the game jelly with the task: t: {type: bash, bash_command: "echo {{ params.limit + 1 }}"}
    And the game also says:
      """
      params:
        limit: !param {default: 100, type: integer, minimum: 1}
      """
    When jelly runs with {"limit": 5}
    Then task t puts out "6"
    When I call: airconditioner run yaml jelly --conf '{"limit": 0}'
    Then it exits with 1
    And it prints, in this order:
      """
      less than the minimum of 1
      """

  Scenario Outline: A wrong !param is refused
    Given the game jelly with the task: t: {type: dummy}
    And the game also says:
      """
      params:
        limit: !param <param>
      """
    Then building fails with a GameException at games.yaml:6, saying "<message>"

    Examples:
      | param                    | message                    |
      | {default: 0, minimum: 1} | less than the minimum of 1 |
      | {default: 1, minimun: 1} | did you mean 'minimum'?    |
      | {default: 1, type: int}  | 'type' cannot be 'int'     |
      | {type: integer}          | has no default             |

  Scenario: !object makes any object, reading its arguments as its class expects
    Given the module "shapes.py" in the dags folder:
      """
      from dataclasses import dataclass
      from datetime import timedelta

      @dataclass
      class Limits:
          cpu: str
          patience: timedelta

      def show(limits):
          return f"{limits.cpu!r} {limits.patience}"
      """
    And the game jelly, which has all of these tasks:
      """
      t:
        type: python
        python_callable: shapes.show
        op_args: [!object {class: shapes.Limits, cpu: 1, patience: 2h}]
      """
    When jelly runs
    Then task t puts out "'1' 2:00:00"
