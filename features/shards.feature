Feature: Shards

  Scenario: Each game is in exactly one of the files that init writes
    When I call: airconditioner init studio --shards 3
    Then it exits with 0
    And the DAG files in "studio" hold puzzle_android, puzzle_ios between them
