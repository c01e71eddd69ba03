# yaml-language-server: $schema=.schemas/tasks.schema.json
# task > profile > platform > settings
extract:
  default:
    ios:
      type: bash
      bash_command: echo "App Store events of {{ params.game }} for {{ ds }}"
    default:
      type: bash
      bash_command: echo "{{ params.platform }} events of {{ params.game }} for {{ ds }}"

# A task that is the same everywhere has its settings right under it.
sum_revenue:
  type: bash
  bash_command: echo "revenue in {{ params.currency }}"

report:
  type: bash
  bash_command: echo "report for {{ params.game }}"
