Feature: Outputs and mapped tasks
  !output hands one task's result to another, and implies the dependency.

  Background:
    Given the module "jobs.py" in the dags folder:
      """
      def numbers():
          return [1, 2]

      def report(ti):
          ti.xcom_push(key="pushed", value="by hand")
          return {"rows": 3, "commands": ["echo a", "echo b"]}

      def calls():
          return [{"bash_command": "echo $X", "env": {"X": "one"}}]

      def variables():
          return [{"X": "x"}]

      def commands():
          return ["echo first $X", "echo second $X"]

      def show(value):
          return repr(value)

      def total(values):
          return "+".join(sorted(values))
      """

  Scenario: Outputs, whole or by key, anywhere inside an argument
    Given the game jelly, which has all of these tasks:
      """
      show:
        type: python
        python_callable: jobs.show
        op_kwargs:
          value: {all: !output numbers, parts: [!output report.rows, !output report.pushed]}
      numbers: {type: python, python_callable: jobs.numbers}
      report: {type: python, python_callable: jobs.report}
      """
    When jelly runs
    Then the edges of jelly are numbers > show, report > show
    And task show puts out "{'all': [1, 2], 'parts': [3, 'by hand']}"

  Scenario: Two outputs under one expand, and the outputs of a mapped task
    Given the game jelly, which has all of these tasks:
      """
      commands: {type: python, python_callable: jobs.commands}
      variables: {type: python, python_callable: jobs.variables}
      each:
        type: bash
        expand: {bash_command: !output commands, env: !output variables}
      total: {type: python, python_callable: jobs.total, op_args: [!output each]}
      """
    When jelly runs
    Then the edges of jelly are commands > each, variables > each, each > total
    And task total puts out "first x+second x"

  Scenario: expand over one key, over a list, and expand_kwargs
    Given the game jelly, which has all of these tasks:
      """
      report: {type: python, python_callable: jobs.report}
      calls: {type: python, python_callable: jobs.calls}
      by_key: {type: bash, expand: {bash_command: !output report.commands}}
      by_list: {type: bash, expand: {bash_command: ["echo {{ params.game }}"]}}
      by_kwargs: {type: bash, expand_kwargs: !output calls}
      """
    When jelly runs
    Then task by_key[1] puts out "b"
    And task by_list[0] puts out "jelly"
    And task by_kwargs[0] puts out "one"

  Scenario: An output does not undo a condition on the same task
    Given the game jelly, which has all of these tasks:
      """
      load: {type: bash, bash_command: exit 1}
      use: {type: bash, bash_command: echo $X, env: {X: !output load}}
      fall_back: {type: dummy}
      """
    And the file "dependencies.yaml":
      """
      fall_back: [{task: load, when: failed, handled: true}]
      """
    When jelly runs
    Then the tasks end as load: failed, use: skipped, fall_back: success
    And the run is a success

  Scenario Outline: Outputs that cannot arrive are refused
    Given the game jelly, which has all of these tasks:
      """
      numbers: {type: python, python_callable: jobs.numbers}
      t: {type: bash, <arguments>}
      """
    Then building fails with a <exception> at tasks.yaml:2, saying "<message>"

    Examples:
      | arguments                                 | exception           | message                      |
      | bash_command: !output numbrs              | DependencyException | did you mean 'numbers'?      |
      | bash_command: x, retries: !output numbers | TaskTypeException   | cannot take an !output       |
      | expand: {bash_comand: [x]}                | TaskTypeException   | did you mean 'bash_command'? |

  Scenario: A key of a mapped task's output is the list of that key in each instance
    Given the game jelly, which has all of these tasks:
      """
      count: {type: python, python_callable: copy.copy, expand: {op_args: [[{rows: 2}], [{rows: 5}]]}}
      total: {type: python, python_callable: math.prod, op_args: [!output count.rows]}
      report: {type: python, python_callable: jobs.report, expand: {op_args: [[], []]}}
      pushed: {type: python, python_callable: copy.copy, op_args: [!output report.pushed]}
      """
    When jelly runs
    Then task total puts out "10"
    And task pushed puts out "['by hand', 'by hand']"
