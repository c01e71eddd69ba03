Feature: `run` carries out the runs that a game triggers

  Background:
    Given the file "games.yaml":
      """
      default:
        platform: ios
        schedule: null
        default_args: {owner: me, start_date: 2020-01-01}
      parent: {clusters: [parent]}
      child: {clusters: [child], params: {word: plain, depth: 0}}
      grandchild: {clusters: [grandchild], params: {word: none}}
      """
    And the file "clusters.yaml":
      """
      parent: [start, after]
      child: [work]
      grandchild: [say]
      """
    And the file "dependencies.yaml":
      """
      after: [start]
      """

  Scenario: A mapped trigger waits for each of its runs, which have their own conf and may trigger others
    Given the file "tasks.yaml":
      """
      start:
        type: trigger
        trigger_dag_id: child
        wait_for_completion: true
        expand: {conf: [{word: special}, {}]}
      after: {type: bash, bash_command: 'test "$(sort $AIRFLOW_HOME/said | xargs)" = "plain:of_plain special:of_special"'}
      work:
        type: trigger
        trigger_dag_id: "grand{{ params.game }}"
        trigger_run_id: "of_{{ params.word }}"
        conf: {word: "{{ params.word }}"}
        wait_for_completion: true
      say: {type: bash, bash_command: "echo {{ params.word }}:{{ run_id }} >> $AIRFLOW_HOME/said"}
      """
    When I call: airconditioner run yaml parent
    Then it exits with 0
    And it prints, in this order:
      """
      started         start[
      running child as manual__
      started         child/work
      running grandchild as of_
      success         grandchild/say
      grandchild: success
      success         child/work
      child: success
      success         start[
      child: success
      success         after
      parent: success
      """

  Scenario: A failed run fails the trigger that waits for it, once its retries are spent
    Given the file "tasks.yaml":
      """
      start: {type: trigger, trigger_dag_id: child, wait_for_completion: true, retries: 1}
      after: {type: dummy}
      work: {type: bash, bash_command: echo out of luck; false, retries: 1}
      say: {type: dummy}
      """
    When I call: airconditioner run yaml parent
    Then it exits with 1
    And it prints, in this order:
      """
      retrying        child/work
      failed          child/work
      | out of luck
      child: failed
      retrying        start
      child: failed
      failed          start
      upstream_failed after
      parent: failed
      """
    And it does not print "TaskDeferred"
    When I call: airconditioner run yaml parent --assume-done child/work
    Then it exits with 0

  Scenario: A run that no task waits for comes after its parent, and its failure is not lost
    Given the file "tasks.yaml":
      """
      start: {type: trigger, trigger_dag_id: child, conf: {word: late, api_token: hunter2}}
      after: {type: dummy}
      work: {type: fail, message: "too {{ params.word }} for {{ params.api_token }}"}
      say: {type: dummy}
      """
    When I call: airconditioner run yaml parent
    Then it exits with 1
    And it prints, in this order:
      """
      success         start
      parent: success
      running child as manual__
      too late for ***
      child: failed
      1 run that no task waited for failed: child
      """
    And it does not print "hunter2"

  Scenario: A sensor finds the run that was triggered before it
    Given the file "tasks.yaml":
      """
      start: {type: trigger, trigger_dag_id: child, logical_date: "{{ logical_date }}"}
      after: {type: task, external_dag_id: child, external_task_id: work}
      work: {type: dummy}
      say: {type: dummy}
      """
    When I call: airconditioner run yaml parent --date 2026-03-04
    Then it exits with 0
    And it prints, in this order:
      """
      child: success
      success         after
      """
    And it does not print "note:"

  Scenario: A game that triggers itself without end is stopped
    Given the file "tasks.yaml":
      """
      start: {type: dummy}
      after: {type: dummy}
      work: {type: trigger, trigger_dag_id: child, wait_for_completion: true, retries: 3}
      say: {type: dummy}
      """
    When I call: airconditioner run yaml child
    Then it exits with 1
    And it prints, in this order:
      """
      25 runs have each triggered another
      """

  Scenario: A broken game stops the run that would trigger it, before any task starts
    Given the file "tasks.yaml":
      """
      start: {type: trigger, trigger_dag_id: child}
      after: {type: dummy}
      work: {type: bash, bash_comand: ls}
      say: {type: dummy}
      """
    When I call: airconditioner run yaml parent
    Then it exits with 1
    And it prints, in this order:
      """
      did you mean 'bash_command'?
      """
    And it does not print "started"
