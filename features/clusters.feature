Feature: Clusters and precedence
  Weakest first: default's default_args, the game's default_args, the game's options for the cluster,
  the cluster's options for the task, the task's settings, the game's overrides.

  Background:
    Given the game jelly, which has all of these tasks:
      """
      a: {type: dummy}
      b: {type: dummy}
      c: {type: dummy, retries: 5}
      d: {type: dummy, retries: 5}
      e: {type: dummy}
      sensor: {type: time_delta, delta: 1h}
      """
    And the file "clusters.yaml":
      """
      core:
        - a
        - b: {retries: 4}
        - c: {retries: 4}
        - d
      extra: [a, e]
      waiting: [sensor]
      """

  Scenario: Each layer beats those below it
    Given the file "games.yaml":
      """
      default:
        default_args: {owner: me, start_date: 2026-01-01, retries: 1, queue: weakest}
      jelly:
        platform: ios
        default_args: {retries: 2}
        clusters: {core: {retries: 3}, extra: }
        overrides:
          d: {retries: 6}
      """
    When jelly runs
    Then the run is a success
    And Airflow has:
      | task | setting | value   |
      | e    | queue   | weakest |
      | e    | retries | 2       |
      | a    | retries | 3       |
      | b    | retries | 4       |
      | c    | retries | 5       |
      | d    | retries | 6       |

  Scenario: A game excludes one task or several
    Given the game also says:
      """
      clusters:
        core: {exclude: [b, c]}
        extra: {exclude: e}
      """
    When Airflow loads the DAG file
    Then the tasks of jelly are a and d

  Scenario: A task in several clusters is built once, from the first that does not exclude it
    Given the game also says:
      """
      clusters:
        core: {exclude: a, retries: 1}
        extra: {retries: 2}
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task | setting | value |
      | a    | retries | 2     |

  Scenario: An inherited argument goes to the tasks that accept it
    Given the game also says:
      """
      default_args: {owner: me, start_date: 2026-01-01, poke_interval: 2m}
      clusters: [extra, waiting]
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task   | setting       | value |
      | sensor | poke_interval | 120.0 |

  Scenario: One that no task in its scope accepts is a likely typo
    Given the game also says:
      """
      clusters: {extra: {poke_interval: 2m}, waiting: {pok_interval: 2m}}
      """
    Then building fails with a GameException at games.yaml:4, saying "no task of cluster 'extra' takes the argument 'poke_interval'"
    And it also lists, at games.yaml:4, "did you mean 'poke_interval'?"

  Scenario: In default it is enough that a task type in use accepts it
    Given the file "games.yaml":
      """
      default:
        default_args: {owner: me, start_date: 2026-01-01, poke_interval: 2m}
      jelly: {platform: ios, clusters: [extra]}
      """
    When Airflow loads the DAG file
    Then the DAGs are jelly

  Scenario Outline: Names must exist
    Given the game also says:
      """
      clusters: <clusters>
      """
    Then building fails with a GameException at games.yaml:4, saying "<message>"

    Examples:
      | clusters                  | message                    |
      | [cor]                     | did you mean 'core'?       |
      | {waiting: {exclude: senor}} | did you mean 'sensor'?   |

  Scenario: A cluster lists only tasks that are defined
    Given the file "clusters.yaml":
      """
      all: [a, ghost]
      """
    Then building fails with a NoTaskException at clusters.yaml:1, saying "task 'ghost' is not defined"

  Scenario: A group keeps its tasks' ids, even one named like the group
    Given the file "clusters.yaml":
      """
      a: [a, b]
      extra: [e]
      """
    And the game also says:
      """
      clusters: {a: {group: true}, extra: {group: true}}
      """
    And the file "dependencies.yaml":
      """
      e: [a]
      """
    When jelly runs
    Then the tasks end as a: success, b: success, e: success
    And Airflow has:
      | task | setting             | value   |
      | a    | task_group.group_id | a_group |
      | e    | task_group.group_id | extra   |

  Scenario: A cluster that a path leaves and enters again is not grouped
    Given the game also says:
      """
      clusters: {core: {group: true}, extra: }
      """
    And the file "dependencies.yaml":
      """
      e: [a]
      b: [e]
      """
    When Airflow loads the DAG file
    Then a warning is logged at games.yaml:4, saying "is not drawn as a group"
    And the edges of jelly are a > e, e > b

  Scenario: A task named cluster/task belongs to that cluster, and hides the common one
    Given the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}}
      jelly: {clusters: [old]}
      pearls: {clusters: [new]}
      """
    And the file "tasks.yaml":
      """
      fetch: {type: dummy}
      load: {type: dummy}
      old/load: {type: bash, bash_command: echo old}
      """
    And the file "clusters.yaml":
      """
      old: [load, fetch]
      new: [load, fetch]
      """
    And the file "dependencies.yaml":
      """
      load: [fetch]
      old/fetch: [load]
      """
    When jelly runs
    Then task load puts out "old"
    And the edges of jelly are load > fetch
    And the edges of pearls are fetch > load
