etl:
  platform: postgres
  description: GitHub events from JSON files into PostgreSQL
  schedule: "@daily"
  tags: [swu]
  # Each run looks at all files, so a missed day needs no run of its own.
  catchup: false
  max_active_runs: 1
  default_args: {owner: airflow, start_date: 2024-04-08}
  params:
    data_folder: !param {default: data, type: string, description: "Absolute, or from the folder of the YAML"}
  clusters: [etl]
