Feature: Templates, matrices, folders and environments

  Background:
    Given the game jelly, which has all of these tasks:
      """
      a: {type: bash, bash_command: "echo {{ params.game }} {{ params.region }}"}
      b: {type: dummy, retries: 1, queue: base}
      """
    And the file "clusters.yaml":
      """
      {all: [a, b], first: a, second: b}
      """

  Scenario: extends merges mappings, replaces lists, and !remove deletes a key
    Given the file "games.yaml":
      """
      .base:
        platform: ios
        default_args: {owner: me, start_date: 2026-01-01, queue: slow}
        params: {region: eu}
        tags: [one, two]
        clusters: [first, second]
      .american:
        params: {region: us}
      jelly:
        extends: [.base, .american]
        tags: [three]
        default_args: {queue: !remove }
        clusters: {first: {retries: 7}}
      """
    When jelly runs
    Then the DAGs are jelly
    And the tasks of jelly are a and b
    And task a puts out "jelly us"
    And Airflow has:
      | task | setting | value     |
      |      | tags    | ['three'] |
      | a    | queue   | default   |
      | a    | retries | 7         |

  Scenario: A plain value over a typed param is its new default
    Given the file "games.yaml":
      """
      default: {platform: ios, params: {limit: !param {default: 5, minimum: 1}}}
      jelly: {params: {limit: 0}}
      """
    Then building fails with a GameException at games.yaml:2, saying "less than the minimum of 1"

  Scenario: A matrix makes one DAG for each combination, and its other keys become params
    Given the file "games.yaml":
      """
      jelly_{platform}_{region}:
        matrix: {platform: [ios, web], region: [eu, us]}
        default_args: {owner: me, start_date: 2026-01-01}
        clusters: first
      """
    When jelly_web_us runs
    Then the DAGs are jelly_ios_eu, jelly_ios_us, jelly_web_eu and jelly_web_us
    And task a puts out "jelly_web_us us"

  Scenario Outline: Mistakes in reuse
    Given the file "games.yaml":
      """
      default: {platform: ios}
      .base: {extends: <parent>}
      <game>
      """
    Then building fails with a GameException at games.yaml:<line>, saying "<message>"

    Examples:
      | parent | game                                 | line | message                     |
      | []     | jelly: {extends: .bse}               | 3    | did you mean '.base'?       |
      | jelly  | jelly: {extends: .base}              | 2    | jelly -> .base -> jelly     |
      | []     | jelly: {matrix: {region: [eu, us]}}  | 3    | put {region} into the name  |
      | []     | j_{regoin}: {matrix: {region: [eu]}} | 3    | did you mean 'region'?      |
      | []     | jelly: {params: {x: !remove }}       | 3    | has nothing to remove       |

  Scenario: Any file may be a folder of files, each with its scripts beside it
    Given there is no file "tasks.yaml"
    And the file "tasks/one/a.yml":
      """
      a: {type: bash, bash_command: run.sh}
      """
    And the file "tasks/two/b.yaml":
      """
      b: {type: bash, bash_command: run.sh}
      """
    And the file "tasks/one/run.sh":
      """
      echo one
      """
    And the file "tasks/two/run.sh":
      """
      echo two
      """
    When jelly runs
    Then task a puts out "one"
    And task b puts out "two"

  Scenario: A name defined in two files is an error
    Given the file "tasks/more.yaml":
      """
      b: {type: dummy}
      """
    Then building fails with a TaskTypeException at tasks/more.yaml:1, saying "at tasks.yaml:2 and tasks/more.yaml:1"

  Scenario: An environment is laid over the base files
    Given the file "environments/prod/tasks.yaml":
      """
      b: {retries: 9, queue: !remove }
      """
    And the file "environments/prod/games.yaml":
      """
      jelly:
        params: {region: world}
      """
    And the environment variable AIRCONDITIONER_ENV is "prod"
    When jelly runs
    Then task a puts out "jelly world"
    And Airflow has:
      | task | setting | value   |
      | b    | retries | 9       |
      | b    | queue   | default |

  Scenario: An unknown environment is an error
    Given the file "environments/prod/games.yaml":
      """
      """
    When I call: airconditioner plan yaml --env prd
    Then it exits with 1
    And it prints, in this order:
      """
      unknown environment 'prd'
      did you mean 'prod'?
      """

  Scenario: Secrets are read when a task runs, and never stored
    Given the environment variable AIRFLOW_VAR_API_KEY is "s3cr3t-value"
    And the game jelly with the task: t: {type: bash, bash_command: 'echo -n $KEY | wc -c', env: {KEY: "{{ var.value.api_key }}"}}
    When jelly runs
    Then task t puts out "12"
    And what Airflow stores of jelly does not hold "s3cr3t-value"
