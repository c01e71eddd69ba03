Feature: Dependencies on other games
  The sensor is made for you. It waits for the other game's latest scheduled run at or before
  our logical date plus the offset.

  Background:
    Given the file "tasks.yaml":
      """
      settle: {type: bash, bash_command: "exit {{ params.status }}"}
      report: {type: dummy}
      """
    And the file "clusters.yaml":
      """
      {paying: settle, reporting: report}
      """
    And the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01, poke_interval: 5m}}
      payments_ios:
        schedule: 0 3 * * *
        timezone: Europe/Berlin
        params: {status: 0}
        clusters: {paying: {group: true}}
      failing: {params: {status: 1}, clusters: paying}
      manual: {schedule: null, params: {status: 0}, clusters: paying}
      jelly: {schedule: "@hourly", clusters: reporting}
      """

  Scenario Outline: An hourly game at <date> waits for a daily one
    Given the file "dependencies.yaml":
      """
      report:
        - {game: !format "payments_{platform}", task: settle, offset: -1d, timeout: 0.001s}
      """
    When payments_ios runs for 2026-03-03T02:00
    And jelly runs for <date>
    Then the run is a <run>

    Examples:
      | date             | run     |
      | 2026-03-04T01:00 | failure |
      | 2026-03-04T02:00 | success |
      | 2026-03-05T01:00 | success |
      | 2026-03-05T02:00 | failure |

  Scenario: It holds no worker, times out after a day, and fails at once when that task fails
    Given the file "dependencies.yaml":
      """
      report: [{game: failing, task: settle}]
      """
    When failing runs
    And jelly runs
    Then the tasks end as report: upstream_failed
    And Airflow has:
      | task                  | setting | value      |
      | failing.settle.__wait | mode    | reschedule |
      | failing.settle.__wait | timeout | 86400.0    |
      | failing.settle.__wait | poke_interval | 300.0 |

  Scenario: It fails at once when the other game had not started yet
    Given the file "dependencies.yaml":
      """
      report: [{game: failing, task: settle, offset: -1d}]
      """
    When jelly runs for 2026-01-01
    Then the run is a failure

  Scenario Outline: A wait that could never end is refused
    Given the file "dependencies.yaml":
      """
      report: [<dependency>]
      """
    Then building fails with a DependencyException at dependencies.yaml:1, saying "<message>"

    Examples:
      | dependency                         | message                      |
      | {game: payment_ios, task: settle}  | did you mean 'payments_ios'? |
      | {game: payments_ios, task: report} | it is in no cluster          |
      | {game: manual, task: settle}       | cannot be told in advance    |
      | {game: jelly, task: report}        | would wait for itself        |

  Scenario: A task's outlet makes the game that is scheduled on it due
    Given the game jelly with the task: t: {type: bash, bash_command: exit 0, outlets: [!format "s3://lake/{game}"]}
    And the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}
      jelly:
      overview: {schedule: {assets: s3://lake/jelly}, is_paused_upon_creation: false}
      unrelated: {schedule: {assets: s3://lake/other}, is_paused_upon_creation: false}
      """
    When jelly runs
    Then the only game due for its assets is overview

  Scenario Outline: A wait for a mapped task needs all of its instances
    Given the file "tasks.yaml":
      """
      settle: {type: bash, retries: 1, retry_delay: 0s, expand: {bash_command: [exit 0, <second>]}}
      report: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      report: [{game: failing, task: settle, timeout: 0.001s}]
      """
    When failing runs
    And jelly runs
    Then the tasks end as report: <state>

    Examples:
      | second                           | state           |
      | test $AIRFLOW_CTX_TRY_NUMBER = 2 | success         |
      | exit 1                           | upstream_failed |
