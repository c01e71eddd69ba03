Feature: The command line

  Background:
    Given the file "games.yaml":
      """
      default:
        default_args: {owner: me, start_date: 2026-01-01, retries: 1}
        clusters: [core]
      jelly:
        platform: ios
        params: {word: hello}
      pearls:
        platform: web
        params: {word: hello}
        clusters: {core: {exclude: report}}
      """
    And the file "tasks.yaml":
      """
      load:
        type: bash
        bash_command: echo {{ params.word }}; test {{ params.word }} = hello
        retries: 0
      report: {type: dummy}
      """
    And the file "clusters.yaml":
      """
      core: [load, report]
      """
    And the file "dependencies.yaml":
      """
      report: [load]
      """

  Scenario: run shows each task as it starts and ends, and none of Airflow's noise
    When I call: airconditioner run yaml jelly --date 2026-03-04
    Then it exits with 0
    And it prints, in this order:
      """
      running jelly for 2026-03-04T00:00:00+00:00
      started         load
      success         load
      success         report
      jelly: success
      """
    And it does not print "airflow"

  Scenario: run prints a failed task's log, and leaves the user's own database alone
    Given the environment variable AIRFLOW__DATABASE__SQL_ALCHEMY_CONN is "sqlite:////no/such/folder/airflow.db"
    When I call: airconditioner run yaml jelly --conf '{"word": "goodbye"}'
    Then it exits with 1
    And it prints, in this order:
      """
      failed          load
      | goodbye
      non-zero exit code 1
      upstream_failed report
      jelly: failed
      """

  Scenario: run shows why a template cannot be rendered, and nothing from before that task
    Given the game jelly with the task: t: {type: bash, bash_command: "echo {{ params.nope }}"}
    When I call: airconditioner run yaml jelly
    Then it prints, in this order:
      """
      failed          t
      has no attribute 'nope'
      """
    And it does not print "SQLite"

  Scenario: run does not call it a success when no task would run
    When I call: airconditioner run yaml jelly --date 2020-01-01
    Then it exits with 1
    And it prints, in this order:
      """
      no task would run on that date
      """

  Scenario: plan shows what will be built
    When I call: airconditioner plan yaml jelly
    Then it prints:
      """
      jelly: 2 tasks
        schedule: @daily
        start_date: 2026-01-01T00:00:00+00:00
        default_args: {"owner": "me", "retries": 1}
        params: {"word": "hello", "game": "jelly", "platform": "ios", "profile": "default"}
        - load (bash)
            bash_command: echo {{ params.word }}; test {{ params.word }} = hello
            retries: 0
        - report (dummy) after load
      """

  Scenario: check shows every problem once, at its line, with the games it affects
    Given the file "tasks.yaml":
      """
      load:
        type: bash
        bash_comand: ./load.sh
      report: {type: bash, bash_command: "echo {{ params.wrod }}"}
      """
    When I call: airconditioner check yaml
    Then it exits with 1
    And it prints:
      """
      yaml/tasks.yaml:3:3: error: BashOperator has no argument 'bash_comand'
          3 |   bash_comand: ./load.sh
            |   ^^^^^^^^^^^ did you mean 'bash_command'?
         affects: jelly, pearls

      yaml/tasks.yaml:4:45: warning: the template uses params.wrod, which the game does not define
          4 | report: {type: bash, bash_command: "echo {{ params.wrod }}"}
            |                                             ^^^^^^^^^^^ did you mean 'word'?
         affects: jelly

      2 games checked: 1 error, 1 warning
      """

  Scenario: explain says where each value came from and what it overrode
    When I call: airconditioner explain yaml jelly load
    Then it prints, in this order:
      """
      load is in jelly: type bash, through cluster core (clusters.yaml:1)
      retries: 0  [tasks.yaml:4, load]
      overrides 1  [games.yaml:2, default > default_args]
      owner: me  [games.yaml:2, default > default_args]
      """

  Scenario: explain says why a task is not there
    When I call: airconditioner explain yaml pearls report
    Then it prints:
      """
      report is not in pearls: it is excluded at games.yaml:10
      """

  Scenario: graph draws a game
    When I call: airconditioner graph yaml jelly
    Then it prints:
      """
      flowchart LR
        n0["load<br/>bash"]
        n1["report<br/>dummy"]
        n0 --> n1
      """

  Scenario: diff tells each change once, under the DAGs that it touches
    Given a copy of the YAML folder named "old"
    And the file "tasks.yaml":
      """
      load:
        type: bash
        bash_command: echo {{ params.word }}; test {{ params.word }} = hello
        retries: 3
      report: {type: dummy}
      """
    And there is no file "dependencies.yaml"
    When I call: airconditioner diff old yaml
    Then it prints:
      """
      jelly, pearls
        ~ load: retries: 0 -> 3

      jelly
        - report: waits for load

      2 of 2 DAGs changed
      """

  Scenario: init writes a project that passes check and runs
    When I call: airconditioner init fresh
    And I call: airconditioner check fresh --strict
    Then it exits with 0
    When I call: airconditioner run fresh puzzle_ios
    Then it exits with 0
    When I call: airconditioner run fresh/airconditioner_dags.py puzzle_android
    Then it exits with 0

  Scenario: export writes Python files that Airflow runs
    When I call: airconditioner export yaml python
    Then it exits with 0
    Given the DAG file is replaced by the exported ones in "python"
    When jelly runs
    Then task load puts out "hello"

  Scenario: A wrong call exits with 2
    When I call: airconditioner run yaml jelly --conf nonsense
    Then it exits with 2
