Feature: Dates
  Dates narrow: the latest start_date and the earliest end_date win. A run outside a task's dates still ends well.

  Scenario: The narrowest dates become the operator's own, but the game's replace default's
    Given the game jelly, which has all of these tasks:
      """
      early: {type: dummy, start_date: 2020-01-01, end_date: 2030-01-01}
      late: {type: dummy, start_date: 2026-05-01}
      """
    And the file "games.yaml":
      """
      default:
        default_args: {owner: me, start_date: 2027-01-01}
      jelly:
        platform: ios
        default_args: {start_date: 2026-01-01, end_date: 2026-12-31}
        clusters: {all: {start_date: 2026-02-01}}
      """
    And the file "clusters.yaml":
      """
      all:
        - early
        - late: {end_date: 2026-06-30}
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task  | setting    | value               |
      |       | start_date | 2026-01-01 00:00:00 |
      | early | start_date | 2026-02-01 00:00:00 |
      | early | end_date   | 2026-12-31 23:59:59 |
      | late  | start_date | 2026-05-01 00:00:00 |
      | late  | end_date   | 2026-06-30 23:59:59 |

  Scenario: A time of day and an offset are kept
    Given the game jelly with the task: a: {type: dummy, start_date: 2026-06-01T09:00:00+09:00, end_date: 2026-07-01 18:30}
    When Airflow loads the DAG file
    Then Airflow has:
      | task | setting    | value               |
      | a    | start_date | 2026-06-01 00:00:00 |
      | a    | end_date   | 2026-07-01 18:30:00 |

  Scenario: An empty window is a warning
    Given the game jelly with the task: a: {type: dummy, start_date: 2026-06-01, end_date: 2026-05-01}
    When Airflow loads the DAG file
    Then a warning is logged at tasks.yaml:1, saying "never run"
    And the DAGs are jelly

  Scenario: An ambiguous date is refused
    Given the game jelly with the task: a: {type: dummy, start_date: 03/04/2026}
    Then building fails with a TaskTypeException at tasks.yaml:1, saying "day and month may come in either order"

  Scenario Outline: On <date>, when the seasonal task would <do>
    Given the game jelly, which has all of these tasks:
      """
      seasonal: {type: bash, bash_command: <command>, start_date: 2026-06-01, end_date: 2026-08-31}
      requires: {type: dummy}
      optional: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      requires: [seasonal]
      optional: [(seasonal)]
      """
    When jelly runs for <date>
    Then the tasks end as seasonal: <seasonal>, requires: <requires>, optional: <optional>
    And the run is a <run>

    Examples:
      | date             | do      | command | seasonal | requires        | optional        | run     |
      | 2026-05-31       | succeed | exit 0  | absent   | absent          | success         | success |
      | 2026-08-31T23:00 | succeed | exit 0  | success  | success         | success         | success |
      | 2026-07-01       | fail    | exit 1  | failed   | upstream_failed | upstream_failed | failure |
      | 2026-07-01       | skip    | exit 99 | skipped  | skipped         | skipped         | success |
      | 2026-09-01       | fail    | exit 1  | absent   | absent          | success         | success |

  Scenario: A failure still fails the run when the tasks after it lost that date to a required task
    Given the game jelly, which has all of these tasks:
      """
      load: {type: bash, bash_command: exit 1}
      seasonal: {type: dummy, start_date: 2026-06-01}
      report: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      report: [load, seasonal]
      """
    When jelly runs for 2026-03-01
    Then the run is a failure

  Scenario: A task that depends on its past does not wait for a past from before its start_date
    Given the game jelly, which has all of these tasks:
      """
      always: {type: dummy}
      seasonal: {type: dummy, start_date: 2026-06-01, depends_on_past: true}
      """
    And the game also says:
      """
      catchup: false
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task     | setting                      | value |
      | seasonal | ignore_first_depends_on_past | True  |
    When jelly runs for 2026-05-31
    And jelly runs for 2026-06-01
    Then the tasks end as always: success, seasonal: success

  Scenario: An edge into a narrower window needs no helper
    Given the game jelly, which has all of these tasks:
      """
      always: {type: dummy}
      seasonal: {type: dummy, start_date: 2026-06-01}
      """
    And the file "dependencies.yaml":
      """
      seasonal: [(always)]
      """
    When Airflow loads the DAG file
    Then the edges of jelly are always > seasonal
