Feature: Oozie applications

  Background:
    Given the file "load/workflow.xml":
      """
      <workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
        <start to="fetch"/>
        <action name="fetch">
          <shell xmlns="uri:oozie:shell-action:0.3"><exec>test</exec><argument>${source}</argument><argument>=</argument><argument>up</argument></shell>
          <ok to="tidy"/>
          <error to="may-go-on"/>
        </action>
        <decision name="may-go-on">
          <switch><case to="tidy">${source eq 'slow'}</case><default to="give-up"/></switch>
        </decision>
        <action name="tidy"><fs/><ok to="end"/><error to="give-up"/></action>
        <kill name="give-up"><message>${wf:lastErrorNode()} found the source ${source}</message></kill>
        <end name="end"/>
      </workflow-app>
      """
    And the file "load/job.properties":
      """
      source=up
      """
    And the DAG file:
      """
      from airconditioner import DAGBuilder  # airflow DAG
      DAGBuilder(oozie_path="yaml").build(target=globals())
      """

  Scenario Outline: A node on both the ok and the error path
    When load runs with {"source": "<source>"}
    Then the run is a <outcome>
    And the tasks end as fetch: <fetch>, may-go-on: <asked>, tidy: <tidy>, end: <tidy>, give-up: <kill>

    Examples:
      | source | outcome | fetch   | asked   | tidy    | kill    |
      | up     | success | success | skipped | success | skipped |
      | slow   | success | failed  | success | success | skipped |
      | down   | failure | failed  | success | skipped | failed  |

  Scenario: A kill node fails the run with its message
    When I call: airconditioner run yaml/load/workflow.xml load --conf '{"source": "down"}'
    Then it exits with 1
    And it prints, in this order:
      """
      fetch found the source down
      """

  Scenario Outline: The commands take an Oozie path
    When I call: airconditioner <command>
    Then it exits with 0
    And it prints, in this order:
      """
      <text>
      """

    Examples:
      | command                    | text                        |
      | check yaml --strict        | 1 game checked: no problems |
      | plan yaml/load             | - fetch (oozie_shell)       |
      | explain yaml load tidy     | load/workflow.xml:11        |
      | graph yaml load            | may-go-on                   |

  Scenario: A change to a property shows in diff
    Given a copy of the YAML folder named "before"
    And the file "load/job.properties":
      """
      source=slow
      """
    When I call: airconditioner diff before yaml
    Then it prints, in this order:
      """
      up -> slow
      """

  Scenario: The report says what converts, what needs a decision and what fails
    Given the file "mail/workflow.xml":
      """
      <workflow-app name="mail"><start to="send"/><end name="end"/>
        <action name="send"><email><to>${team}</to><subject>s</subject><body>b</body></email><ok to="end"/><error to="end"/></action>
      </workflow-app>
      """
    And the file "own/workflow.xml":
      """
      <workflow-app name="own"><start to="x"/><end name="end"/>
        <action name="x"><warehouse-loader/><ok to="end"/><error to="end"/></action>
      </workflow-app>
      """
    When I call: airconditioner oozie report yaml
    Then it exits with 1
    And it prints, in this order:
      """
      load (load/workflow.xml): converts
      mail (mail/workflow.xml): needs a decision
      own/workflow.xml:2: error: unknown action <warehouse-loader>
      3 DAGs. converts: 1; needs a decision: 1; fails: 1
      smtp_default: the mail server
      mail: team
      apache-airflow-providers-smtp
      """

  Scenario: A broken application never harms another
    Given the file "broken/workflow.xml":
      """
      <workflow-app name="broken"><start to="nowhere"/><end name="end"/></workflow-app>
      """
    When load runs
    Then the run is a success
    And broken is a stand-in
