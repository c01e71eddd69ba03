# It runs in the environment that you commit from, since the check needs your Airflow and your providers.
- id: airconditioner-check
  name: airconditioner check
  description: Finds every problem in a YAML folder or DAG file, which you name under args.
  entry: airconditioner check
  language: system
  pass_filenames: false
  files: \.(ya?ml|py|sql|sh)$
