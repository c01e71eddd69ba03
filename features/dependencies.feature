Feature: Dependencies
  dependencies.yaml lists what each task waits for.

  Background:
    Given the game jelly, which has all of these tasks:
      """
      a: {type: dummy}
      b: {type: dummy}
      report: {type: dummy}
      dropped: {type: dummy}
      not_here: {type: none}
      elsewhere: {type: dummy}
      """
    And the file "clusters.yaml":
      """
      all: [a, b, report, dropped, not_here]
      inputs: [a, b, dropped, elsewhere]
      """
    And the game also says:
      """
      clusters: {all: {exclude: dropped}}
      """

  Scenario: An optional dependency is an edge only if the game has the task
    Given the file "dependencies.yaml":
      """
      report: [a, ( b ), (dropped), (not_here), (elsewhere)]
      elsewhere: [report]
      """
    When Airflow loads the DAG file
    Then the edges of jelly are a > report, b > report
    And nothing is logged

  Scenario: An optional name that is not defined at all is a warning
    Given the file "dependencies.yaml":
      """
      report: (ghost)
      """
    When Airflow loads the DAG file
    Then a warning is logged at dependencies.yaml:1, saying "optional task 'ghost' is not defined"

  Scenario Outline: A required task that is missing, with the reason
    Given the file "dependencies.yaml":
      """
      report:
        - <task>
      """
    Then building fails with a DependencyException at dependencies.yaml:2, saying "<reason>"

    Examples:
      | task      | reason                          |
      | dropped   | it is excluded at games.yaml:4  |
      | not_here  | its type is 'none'              |
      | elsewhere | it is in no cluster of the game |
      | ghost     | is not defined in tasks.yaml    |

  Scenario: A cycle is shown as its path
    Given the file "dependencies.yaml":
      """
      a: [report]
      b: [a]
      report: [b]
      """
    Then building fails with a DependencyException at dependencies.yaml:3, saying "report -> a -> b -> report"

  Scenario: A cluster stands for those of its tasks that the game has
    Given the file "dependencies.yaml":
      """
      report:
        - cluster: inputs
      """
    When jelly runs
    Then the edges of jelly are a > report, b > report
    And the run is a success

  Scenario: The file may be absent
    Given there is no file "dependencies.yaml"
    When Airflow loads the DAG file
    Then the edges of jelly are none at all

  Scenario: The exception lists every problem, and has the class of the first stage
    Given the file "dependencies.yaml":
      """
      report: [ghost]
      """
    And the file "tasks.yaml":
      """
      {a: {type: bsah}, b: {type: dummy}, report: {type: dummy}, dropped: {type: dummy}, not_here: {type: none}}
      """
    Then building fails with a TaskTypeException at tasks.yaml:1, saying "unknown task type 'bsah'"
    And it also lists, at dependencies.yaml:1, "'ghost' is not defined"

  Scenario Outline: time_delta sensors are chained by ascending delta
    Given the game jelly, which has all of these tasks:
      """
      long: {type: time_delta, delta: 3h}
      short: {type: time_delta, delta: 45m}
      middle: {type: time_delta, delta: 90 minutes, <middle>}
      """
    And the file "dependencies.yaml":
      """
      <stated>
      """
    When Airflow loads the DAG file
    Then the edges of jelly are <edges>

    Examples: Never against a stated dependency, nor behind a sensor with fewer dates
      | middle                 | stated          | edges                          |
      |                        |                 | short > middle, middle > long  |
      |                        | short: [middle] | middle > short, middle > long  |
      | start_date: 2026-06-01 |                 | short > middle, short > long   |
