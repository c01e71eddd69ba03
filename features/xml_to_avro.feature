Feature: XML to Avro
  The task type xml_to_avro converts XML files to a folder of Avro files.

  Background:
    Given the file "score.avsc":
      """
      {"type": "record", "name": "Score", "fields": [{"name": "points", "type": "int"}]}
      """

  Scenario: The example converts a catalogue and counts the reviews of each author
    Given the example catalogue
    When catalogue runs
    Then the run is a success
    And task reviews_per_author returns {"quill_17": 3, "inkpot_4": 1, "margin_note": 0}

  Scenario: Arguments are templates, and relative paths start at the YAML
    Given the game jelly, which has all of these tasks:
      """
      convert:
        type: xml_to_avro
        element: "{{ 'SCORE' | lower }}"
        schema: "{{ 'score' }}.avsc"
        inputs: ["{{ params.game }}/{{ ds }}.xml", "{{ params.game }}/late-*.xml"]
        output: "avro/{{ ds }}"
        workers: "{{ 1 + 1 }}"
      strict:
        type: xml_to_avro
        element: score
        schema: score.avsc
        inputs: jelly/late-1.xml
        output: never
        skip_missing_attributes: "{{ params.game != 'jelly' }}"
      """
    And the file "jelly/2026-03-04.xml" with 300,000 scores of 1 point
    And the file "jelly/late-1.xml":
      """
      <score points="7" level="2"/>
      """
    When jelly runs
    Then the tasks end as convert: success, strict: failed
    And the Avro files in "avro/2026-03-04" hold 300,001 scores with 300,007 points
    And the summary of convert has {"records": 300001, "files": 2, "skipped": {"attribute level": 1}}

  Scenario: A bad value fails the task and leaves nothing, so the retry works
    Given the game jelly, which has all of these tasks:
      """
      once: {type: xml_to_avro, element: score, schema: score.avsc, inputs: bad.xml, output: never}
      twice:
        type: xml_to_avro
        element: score
        schema: score.avsc
        inputs: "{{ 'bad' if ti.try_number == 1 else 'good' }}.xml"
        output: out
        retries: 1
        retry_delay: 0s
      """
    And the file "bad.xml":
      """
      <scores><score points="1"/><score points="many"/></scores>
      """
    And the file "good.xml" with 2 scores of 1 point
    When jelly runs
    Then the tasks end as once: failed, twice: success
    And the Avro files in "out" hold 2 scores with 2 points
    And the only folder beside the YAML is "out"

  Scenario: A retry accepts what its task had completed, and another run does not
    Given the module "mishaps.py" in the dags folder:
      """
      def fail_once(context, result):
          if context["ti"].try_number == 1:
              raise RuntimeError("the worker is lost")
      """
    And the game jelly, which has all of these tasks:
      """
      convert:
        type: xml_to_avro
        element: score
        schema: score.avsc
        inputs: good.xml
        output: out
        post_execute: mishaps.fail_once
        retries: 1
        retry_delay: 0s
      """
    And the file "good.xml" with 2 scores of 1 point
    When jelly runs
    Then the run is a success
    When jelly runs for 2026-03-05
    Then the run is a failure
    And the Avro files in "out" hold 2 scores with 2 points

  Scenario: The task is mapped over its arguments
    Given the game jelly, which has all of these tasks:
      """
      convert:
        type: xml_to_avro
        element: score
        schema: score.avsc
        inputs: good.xml
        expand: {output: [one, two]}
      """
    And the file "good.xml" with 2 scores of 1 point
    When jelly runs
    Then the Avro files in "one" hold 2 scores with 2 points
    And the Avro files in "two" hold 2 scores with 2 points

  Scenario: check finds mistakes in its arguments
    Given the game jelly with the task: a: {type: xml_to_avro, element: s, schema: s, inputs: i, output: "{{ ds", engine: hadoop}
    When I call: airconditioner check yaml
    Then it exits with 1
    And it prints, in this order:
      """
      invalid Jinja
      hadoop
      """
