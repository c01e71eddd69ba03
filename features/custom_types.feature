Feature: Custom task types
  A custom type is a class, a factory function or a dotted path.

  Background:
    Given the module "ours.py" in the dags folder:
      """
      from datetime import timedelta

      from airconditioner import system_task_types

      BashOperator = system_task_types["bash"]

      class Greet(BashOperator):
          def __init__(self, *, name: str, pause: timedelta = timedelta(), **kwargs):
              game = kwargs["params"]["game"]
              super().__init__(bash_command=f"echo {name} from {game} after {pause} $WHERE", **kwargs)

      def shout(task_id, word: str):
          return BashOperator(task_id=task_id, bash_command=f"echo {word.upper()} {{{{ params.game }}}}")
      """
    And the DAG file:
      """
      import ours
      from airconditioner import DAGBuilder  # airflow DAG

      types = {"greet": ours.Greet, "shout": ours.shout, "python": "ours.Greet"}
      DAGBuilder(yaml_path="yaml", custom_task_types=types).build(target=globals())
      """

  Scenario: A subclass takes its own arguments and its parents', and gets params in its constructor
    Given the game jelly with the task: t: {type: greet, name: 007, pause: 2m, env: {WHERE: here}, retries: 2}
    When jelly runs
    Then task t puts out "007 from jelly after 0:02:00 here"

  Scenario: A misspelt argument is still caught
    Given the game jelly with the task: t: {type: ours.Greet, name: x, puase: 2m}
    Then building fails with a TaskTypeException at tasks.yaml:1, saying "did you mean 'pause'?"

  Scenario: A factory gets what it takes, and the rest reaches its operator
    Given the game jelly with the task: t: {type: shout, word: hey, retries: 4, start_date: 2026-02-01}
    When jelly runs
    Then task t puts out "HEY jelly"
    And Airflow has:
      | task | setting    | value               |
      | t    | retries    | 4                   |
      | t    | start_date | 2026-02-01 00:00:00 |

  Scenario: A custom type may replace a type that is not one of the classic eight
    Given the game jelly with the task: t: {type: python, name: mine}
    When jelly runs
    Then task t puts out "mine from jelly after 0:00:00"

  Scenario: An installed package may offer types
    Given a package that offers the task type "welcome" as "ours:Greet"
    And the game jelly with the task: t: {type: welcome, name: all}
    When jelly runs
    Then task t puts out "all from jelly after 0:00:00"

  Scenario: check and run see the types of a DAG file
    Given the game jelly with the task: t: {type: greet, name: you}
    When I call: airconditioner check dags.py --strict
    Then it exits with 0
    When I call: airconditioner run dags.py jelly
    Then it exits with 0
