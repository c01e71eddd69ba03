Feature: Profiles and platforms
  A task's variant is picked by the game's profile, else default, and within it by the platform, else default.

  Background:
    Given the game jelly, which has all of these tasks:
      """
      load:
        default:
          default: {type: bash, bash_command: anywhere, retries: 9}
          ios: {type: bash, bash_command: on ios}
          web: {type: none}
        small:
          android: {type: bash, bash_command: small on android}
        large:
          default: {type: bash, bash_command: large}
      """

  Scenario Outline: Profile <profile> on <platform>
    Given the game also says:
      """
      profile: <profile>
      platform: <platform>
      """
    When Airflow loads the DAG file
    Then Airflow has:
      | task | setting      | value     |
      | load | bash_command | <command> |
      | load | retries      | <retries> |

    Examples: Nothing is merged across variants
      | profile | platform | command          | retries |
      | default | android  | anywhere         | 9       |
      | default | ios      | on ios           | 0       |
      | other   | ios      | on ios           | 0       |
      | small   | android  | small on android | 0       |
      | large   | ios      | large            | 0       |

  Scenario: The type none leaves the task out
    Given the game also says:
      """
      platform: web
      """
    When Airflow loads the DAG file
    Then the tasks of jelly are none at all

  Scenario: A profile that exists does not fall back to the default profile
    Given the game also says:
      """
      profile: small
      """
    Then building fails with a NoTaskException at tasks.yaml:6, saying "no variant for platform 'ios' in profile 'small'"

  Scenario Outline: A task needs a known type
    Given the file "tasks.yaml":
      """
      load:
        default:
          default: <settings>
      """
    Then building fails with a TaskTypeException at tasks.yaml:3, saying "<message>"

    Examples:
      | settings          | message              |
      | {bash_command: x} | has no 'type'        |
      | {type: bsah}      | did you mean 'bash'? |
