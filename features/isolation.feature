Feature: A broken game harms no other
  Airflow would mark every DAG of the file as broken, so a broken game becomes a stand-in instead.

  Background:
    Given the file "games.yaml":
      """
      default: {default_args: {owner: me, start_date: 2026-01-01}}
      jelly: {platform: ios, clusters: [core, shop]}
      pearls: {platform: web, clusters: core}
      """
    And the file "clusters.yaml":
      """
      {core: load, shop: sell}
      """
    And the file "tasks.yaml":
      """
      load: {type: dummy}
      sell: {type: dummy}
      """

  Scenario Outline: A mistake in one variant reaches only the games that use it
    Given the file "tasks.yaml":
      """
      sell: {type: dummy}
      load:
        default:
          default: {type: dummy}
          ios: <settings>
      """
    When Airflow loads the DAG file
    Then jelly is a stand-in
    And pearls is healthy
    And an error is logged at tasks.yaml:5, saying "affects: jelly"
    And the documentation of jelly says "tasks.yaml:5"

    Examples:
      | settings                                         |
      | {type: bsah}                                     |
      | {type: dummy, type: dummy}                       |
      | {type: dummy, retry_delay: !timedelta soon}      |
      | {type: dummy, pool_slots: 0}                     |
      | {type: dummy, executor: Nowhere}                 |
      | {type: dummy, weight_rule: no.such.Strategy}     |
      | {type: no_such_package.Operator}                 |

  Scenario: A key of dependencies.yaml that names no task reaches the games with a task listed under it
    Given the file "dependencies.yaml":
      """
      reprot: [sell]
      """
    When Airflow loads the DAG file
    Then jelly is a stand-in
    And pearls is healthy

  Scenario: A stand-in fails when it is triggered
    Given the file "dependencies.yaml":
      """
      sell: [ghost]
      """
    When jelly runs
    Then the run is a failure

  Scenario: A worker gets a task under the name it asked for, which fails with the problems
    Given the file "tasks.yaml":
      """
      load: [unclosed
      """
    When a worker loads the DAG file for the task "sell" of jelly
    Then jelly is a stand-in
    And the tasks of jelly are sell

  Scenario: A game that waits for a broken game still loads
    Given the file "tasks.yaml":
      """
      load: {type: dummy}
      sell: {type: bsah}
      """
    And the file "dependencies.yaml":
      """
      load: [{game: jelly, task: sell, offset: -1d}]
      """
    When Airflow loads the DAG file
    Then jelly is a stand-in
    And pearls is healthy

  Scenario: A broken type does not turn the default_args meant for it into an error of other games
    Given the file "tasks.yaml":
      """
      load: {type: dummy}
      sell: {type: time_delt, delta: 1h}
      """
    And the file "games.yaml":
      """
      default: {default_args: {owner: me, start_date: 2026-01-01, poke_interval: 5m}}
      jelly: {platform: ios, clusters: shop}
      pearls: {platform: web, clusters: core}
      """
    When Airflow loads the DAG file
    Then jelly is a stand-in
    And pearls is healthy

  Scenario: Secrets stay out of the stand-in
    Given the file "tasks.yaml":
      """
      load: {type: dummy}
      sell: {type: bash, bash_comand: x, env: {DB_PASSWORD: hunter2}}
      """
    When Airflow loads the DAG file
    Then jelly is a stand-in
    And the documentation of jelly says "DB_PASSWORD: ***"
    And what Airflow stores of jelly does not hold "hunter2"

  Scenario Outline: A stand-in is found where its game would be, and starts paused only if that would
    Given the file "games.yaml":
      """
      default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}}
      jelly: {clusters: [core, ghosts], tags: [puzzles], is_paused_upon_creation: <paused>}
      pearls: {clusters: core}
      """
    When Airflow loads the DAG file
    Then the stand-in of jelly has the owner me, the tag puzzles, and is_paused_upon_creation <paused>

    Examples:
      | paused |
      | True   |
      | False  |
