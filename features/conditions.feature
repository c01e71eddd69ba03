Feature: Conditional dependencies
  A path that is not taken is skipped. Any failure that is not handled fails the run, whatever its leaves.

  Scenario Outline: when, after a task that ends as <load>
    Given the game jelly, which has all of these tasks:
      """
      before: {type: bash, bash_command: <before>}
      load: {type: bash, bash_command: <command>}
      next: {type: dummy}
      alert: {type: dummy}
      unless: {type: dummy}
      tidy: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      load: [before]
      next: [load]
      alert: [{task: load, when: failed, handled: <handled>}]
      unless: [{task: load, when: not_failed}]
      tidy: [{task: load, when: done}]
      """
    When jelly runs
    Then the tasks end as before: <first>, load: <load>, next: <next>, alert: <alert>, unless: <unless>, tidy: success
    And the run is a <run>

    Examples: Not handled: an alert that succeeds does not turn the run green
      | before | first   | command | handled | load            | next            | alert   | unless          | run     |
      | exit 0 | success | exit 0  | false   | success         | success         | skipped | success         | success |
      | exit 0 | success | exit 99 | false   | skipped         | skipped         | skipped | success         | success |
      | exit 0 | success | exit 1  | false   | failed          | upstream_failed | success | upstream_failed | failure |
      | exit 1 | failed  | exit 0  | false   | upstream_failed | upstream_failed | skipped | upstream_failed | failure |

    Examples: Handled: the success path is skipped, and only that task's own failure is forgiven
      | before | first   | command | handled | load            | next            | alert   | unless          | run     |
      | exit 0 | success | exit 0  | true    | success         | success         | skipped | success         | success |
      | exit 0 | success | exit 1  | true    | failed          | skipped         | success | skipped         | success |
      | exit 1 | failed  | exit 0  | true    | upstream_failed | upstream_failed | skipped | upstream_failed | failure |

  Scenario: A task that succeeds on a retry has not failed
    Given the game jelly, which has all of these tasks:
      """
      flaky: {type: bash, bash_command: "test {{ ti.try_number }} -gt 1", retries: 1, retry_delay: 0s}
      alert: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      alert: [{task: flaky, when: failed}]
      """
    When jelly runs
    Then the tasks end as flaky: success, alert: skipped

  Scenario: A task that is not there has not failed
    Given the game jelly, which has all of these tasks:
      """
      left_out: {type: none}
      ended: {type: dummy, end_date: 2026-02-01}
      alert_one: {type: dummy}
      alert_two: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      alert_one: [{task: (left_out), when: failed}]
      alert_two: [{task: (ended), when: failed}]
      """
    When jelly runs for 2026-03-01
    Then the tasks end as alert_one: skipped, alert_two: skipped

  Scenario: A handled failure stops neither a join with its own rule nor an unrelated time_delta
    Given the game jelly, which has all of these tasks:
      """
      load: {type: bash, bash_command: exit 1}
      fall_back: {type: dummy}
      join: {type: dummy, trigger_rule: none_failed_min_one_success}
      soon: {type: time_delta, delta: 1s}
      later: {type: time_delta, delta: 2s}
      """
    And the file "dependencies.yaml":
      """
      fall_back: [{task: load, when: failed, handled: true}]
      join: [load, fall_back]
      soon: [load]
      """
    When jelly runs
    Then the tasks end as load: failed, fall_back: success, join: success, soon: skipped, later: success
    And the run is a success

  Scenario: A mapped task on the branch not taken is skipped
    Given the game jelly, which has all of these tasks:
      """
      route: {type: branch, cases: [{if: true, then: small}], else: large}
      each: {type: bash, expand: {bash_command: [exit 1]}}
      """
    And the file "dependencies.yaml":
      """
      each: [{task: route, branch: large}]
      """
    When jelly runs
    Then the tasks end as route: success, each[0]: skipped

  Scenario Outline: A branch takes the first case that holds, and any joins its ways
    Given the game jelly, which has all of these tasks:
      """
      route:
        type: branch
        cases:
          - {if: "{{ params.n < 10 }}", then: tiny}
          - {if: "{{ params.n < 50 }}", then: small}
        else: large
      compact: {type: dummy}
      check: {type: dummy}
      archive: {type: dummy}
      """
    And the game also says:
      """
      params: {n: 0}
      """
    And the file "dependencies.yaml":
      """
      compact: [{task: route, branch: large}]
      check: [compact, {task: route, branch: small}]
      archive:
        - any: [{task: route, branch: small}, compact]
      """
    When jelly runs with {"n": <n>}
    Then task route puts out "<label>"
    And the tasks end as route: success, compact: <compact>, check: skipped, archive: <archive>
    And the run is a success

    Examples:
      | n  | label | compact | archive |
      | 1  | tiny  | skipped | skipped |
      | 20 | small | skipped | success |
      | 99 | large | success | success |

  Scenario Outline: A branch may ask a function for its label
    Given the module "rules.py" in the dags folder:
      """
      def size(params):
          return params["size"]
      """
    And the game jelly, which has all of these tasks:
      """
      route: {type: branch, python_callable: rules.size}
      small: {type: dummy}
      large: {type: dummy}
      """
    And the game also says:
      """
      params: {size: <size>}
      """
    And the file "dependencies.yaml":
      """
      small: [{task: route, branch: small}]
      large: [{task: route, branch: large}]
      """
    When jelly runs
    Then the tasks end as <states>

    Examples:
      | size  | states                                                        |
      | large | route: success, small: skipped, large: success                |
      | lrage | route: failed, small: upstream_failed, large: upstream_failed |

  Scenario Outline: run_if skips a task unless its condition holds
    Given the game jelly with the task: t: {type: bash, bash_command: exit 0, run_if: "{{ params.full }}"}
    And the game also says:
      """
      params: {full: false}
      """
    When jelly runs with {"full": <full>}
    Then the tasks end as t: <state>

    Examples:
      | full    | state   |
      | true    | success |
      | "true"  | success |
      | false   | skipped |
      | "false" | skipped |
      | "maybe" | failed  |

  Scenario: A teardown runs after failed work, and does not hide the failure
    Given the game jelly, which has all of these tasks:
      """
      start_cluster: {type: dummy}
      work: {type: bash, bash_command: exit 1}
      stop_cluster: {type: bash, bash_command: exit 0, teardown_of: start_cluster}
      """
    And the file "dependencies.yaml":
      """
      work: [start_cluster]
      stop_cluster: [work]
      """
    When jelly runs
    Then the tasks end as start_cluster: success, work: failed, stop_cluster: success
    And the run is a failure

  Scenario Outline: Conditions that cannot be met are refused
    Given the game jelly, which has all of these tasks:
      """
      route: {type: branch, cases: [{if: "true", then: small}]}
      a: {type: dummy}
      b: {type: dummy, <setting>}
      """
    And the file "dependencies.yaml":
      """
      b: [<dependency>]
      """
    Then building fails with a <exception> at <place>, saying "<message>"

    Examples:
      | setting                | dependency                  | exception           | place               | message                  |
      | trigger_rule: all_done | {task: a, when: failed}     | TaskTypeException   | tasks.yaml:3        | has both 'trigger_rule'  |
      |                        | {task: a, when: faild}      | DependencyException | dependencies.yaml:1 | did you mean 'failed'?   |
      |                        | {task: a, handled: true}    | DependencyException | dependencies.yaml:1 | needs 'when: failed'     |
      |                        | {task: a, branch: small}    | DependencyException | dependencies.yaml:1 | has no branches          |
      |                        | {task: route, branch: smal} | DependencyException | dependencies.yaml:1 | did you mean 'small'?    |

  Scenario Outline: An operator that skips the tasks after it hides no failure elsewhere
    Given the game jelly, which has all of these tasks:
      """
      gate: {type: airflow.providers.standard.operators.python.<operator>, python_callable: builtins.list}
      start: {type: dummy}
      report: {type: dummy}
      mail: {type: dummy}
      load: {type: bash, bash_command: exit 1}
      tidy: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      report: [gate, start]
      mail: [report, start]
      tidy: [{task: load, when: done}]
      """
    When jelly runs
    Then the tasks end as gate: success, start: success, report: skipped, mail: skipped, load: failed, tidy: success
    And the run is a failure

    Examples:
      | operator             |
      | ShortCircuitOperator |
      | BranchPythonOperator |

  Scenario: A task that fails for any failure before it needs no helper to fail the run
    Given the game jelly, which has all of these tasks:
      """
      load: {type: bash, bash_command: exit 1}
      sum: {type: dummy}
      tidy: {type: dummy}
      give_up: {type: fail, trigger_rule: one_failed}
      """
    And the file "dependencies.yaml":
      """
      tidy: [{task: load, when: done}]
      give_up: [load, sum]
      """
    When jelly runs
    Then the tasks of jelly are load, sum, tidy and give_up
    And the run is a failure

  Scenario: A condition that needs no helper task is written on its edge
    Given the game jelly, which has all of these tasks:
      """
      extract: {type: bash, bash_command: exit 0}
      route: {type: branch, cases: [{if: "true", then: small}]}
      alert: {type: dummy}
      tidy: {type: dummy}
      archive: {type: dummy}
      report: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      route: [extract]
      alert: [{task: extract, when: failed}]
      tidy: [{task: route, when: done}]
      archive: [{task: route, branch: small}]
      report: [{any: [alert, archive]}]
      """
    When Airflow loads the DAG file
    Then the labelled edges of jelly are extract > alert: if failed, route > tidy: when done, route > archive: if small, alert > report: or, archive > report: or

  Scenario: A failure that a retry makes good is no failure
    Given the game jelly, which has all of these tasks:
      """
      load: {type: bash, bash_command: "test {{ ti.try_number }} = 2", retries: 1, retry_delay: 0s}
      use_yesterday: {type: dummy}
      report: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      use_yesterday: [{task: load, when: failed, handled: true}]
      report: [load]
      """
    When jelly runs
    Then the tasks end as load: success, use_yesterday: skipped, report: success
