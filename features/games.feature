Feature: Games
  Each key of games.yaml is one DAG.

  Background:
    Given the game jelly, which has all of these tasks:
      """
      greet: {type: bash, bash_command: "echo {{ params.game }} {{ params.platform }} {{ params.profile }} {{ params.n }}"}
      """

  Scenario: default is no DAG, lies under every game, and nothing leaks between games
    Given the file "games.yaml":
      """
      default:
        default_args: {owner: studio, start_date: 2026-01-01, retries: 1}
        params: {db: {host: main, port: 1}}
        clusters: [all]
      jelly:
        platform: ios
        default_args: {retries: 5}
        params: {db: {port: 2}}
      pearls:
        platform: web
      """
    When Airflow loads the DAG file
    Then the DAGs are jelly and pearls
    And Airflow has:
      | game   | task  | setting   | value                       |
      | jelly  | greet | owner     | studio                      |
      | jelly  | greet | retries   | 5                           |
      | jelly  | greet | params.db | {'host': 'main', 'port': 2} |
      | pearls | greet | retries   | 1                           |
      | pearls | greet | params.db | {'host': 'main', 'port': 1} |

  Scenario: An empty game, cluster or params is fine, and takes nothing away
    Given the file "games.yaml":
      """
      default:
        platform: ios
        default_args: {owner: studio, start_date: 2026-01-01}
        params: {n: 1}
        clusters: {all: {retries: 2}}
      jelly:
      pearls:
        params:
        clusters: {all: , nothing: }
      """
    And the file "clusters.yaml":
      """
      all: [greet]
      nothing:
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | game   | task  | setting  | value |
      | jelly  | greet | retries  | 2     |
      | pearls | greet | retries  | 2     |
      | pearls | greet | params.n | 1     |

  Scenario: The game beats default, wherever Airflow would let each write its params and dates
    Given the file "games.yaml":
      """
      default:
        start_date: 2026-06-01
        default_args: {owner: studio, params: {n: default}}
      jelly: {platform: ios, clusters: all, params: {n: own}, default_args: {start_date: 2026-01-01}}
      """
    When jelly runs for 2026-03-01
    Then task greet puts out "jelly ios default own"

  Scenario: A game without tasks needs only its platform
    Given the file "games.yaml":
      """
      jelly: {platform: ios}
      """
    When Airflow loads the DAG file
    Then the tasks of jelly are none at all

  Scenario Outline: A game with a task needs <key>
    Given the file "games.yaml":
      """
      jelly: {clusters: [all], <rest>}
      """
    Then building fails with a GameException at games.yaml:1, saying "has no '<key>'"
    And it lists nothing else

    Examples:
      | key        | rest                                               |
      | platform   | default_args: {owner: me, start_date: 2026-01-01}  |
      | owner      | platform: a, default_args: {start_date: 2026-01-01} |
      | start_date | platform: a, default_args: {owner: me}             |

  Scenario: Params render in every task, and the reserved ones cannot be overridden
    Given the game also says:
      """
      params: {n: 7, game: other}
      """
    When jelly runs
    Then task greet puts out "jelly ios default 7"
    And a warning is logged at games.yaml:5, saying "param 'game' is reserved"

  Scenario: A trigger may change params
    Given the game also says:
      """
      params: {n: 7}
      """
    When jelly runs with {"n": 8}
    Then task greet puts out "jelly ios default 8"

  Scenario: A task's own params add to the game's
    Given the game jelly, which has all of these tasks:
      """
      own: {type: bash, bash_command: "echo {{ params.a }} {{ params.b }}", params: {b: mine}}
      other: {type: bash, bash_command: "echo {{ params.a }} {{ params.b }}"}
      """
    And the game also says:
      """
      params: {a: shared, b: shared}
      """
    When jelly runs
    Then task own puts out "shared mine"
    And task other puts out "shared shared"
    And Airflow has:
      | task | setting     | value |
      | own  | params.b    | mine  |
      | own  | params.game | jelly |

  Scenario: Any argument of Airflow's DAG arrives
    Given the game also says:
      """
      tags: puzzle
      max_active_runs: 2
      dagrun_timeout: 3 hours
      catchup: yes
      template_searchpath: [shared]
      """
    And the file "shared/hello.sh":
      """
      echo found
      """
    And the file "tasks.yaml":
      """
      greet: {type: bash, bash_command: hello.sh}
      """
    When jelly runs
    Then task greet puts out "found"
    And Airflow has:
      | setting         | value      |
      | tags            | ['puzzle'] |
      | max_active_runs | 2          |
      | dagrun_timeout  | 3:00:00    |
      | catchup         | True       |

  Scenario Outline: Schedules, time zones and data intervals
    Given the game also says:
      """
      <schedule>
      timezone: <zone>
      data_interval: <interval>
      """
    When Airflow loads the DAG file
    Then the first scheduled run of jelly has the logical date <date> and starts at <start>

    Examples:
      | schedule              | zone          | interval | date                | start               |
      | # daily unless stated | UTC           | false    | 2026-01-01 00:00:00 | 2026-01-01 00:00:00 |
      | schedule: 0 3 * * *   | Europe/Berlin | false    | 2026-01-01 02:00:00 | 2026-01-01 02:00:00 |
      | schedule: 0 3 * * *   | Europe/Berlin | true     | 2026-01-01 02:00:00 | 2026-01-02 02:00:00 |
      | schedule: 6h          | Asia/Tokyo    | true     | 2025-12-31 15:00:00 | 2025-12-31 21:00:00 |

  Scenario: The DAG says where its YAML is
    When Airflow loads the DAG file
    Then the documentation of jelly says "from the folder `yaml`"
    And the documentation of jelly says "game: `games.yaml:1`"
    And the documentation of jelly says "cluster `all`: `clusters.yaml:1`"

  Scenario: A worker builds only the game that it runs
    Given the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}
      jelly:
      pearls:
      """
    When a worker loads the DAG file for the task "greet" of pearls
    Then the DAGs are pearls
