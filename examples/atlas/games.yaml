# A flag is a switch in the trigger form, and may also be given as text: {"run_index": "true"}.
.no: &no {default: false, type: [boolean, string], pattern: "^([Tt]rue|[Ff]alse)$"}
.yes: &yes {<<: *no, default: true}
.ids: &ids {type: string, pattern: "^ *(dr[0-9]+( +|$))*$", description: "Such as: dr893 dr1010"}

default:
  platform: emr
  schedule: null
  tags: [emr]
  render_template_as_native_obj: true  # EMR wants numbers and lists, and variables hold text.
  params:
    environment: development
  default_args:
    owner: airflow
    start_date: 2024-01-01
    retries: 0  # A second try would start a second cluster.
    on_failure_callback: !object
      class: airflow.providers.http.notifications.http.HttpNotifier
      http_conn_id: slack_default
      endpoint: "{{ conn.slack_default.password }}"
      extra_options: {timeout: 30}
      json: {text: !format ":red_circle: [{environment}] {game} failed at {{ ti.task_id }} in {{ run_id }}"}

.ingesting:
  params:
    load_images: !param {<<: *no}
    override_uuid_percentage_check: !param {<<: *no}

Ingest_all_datasets:
  extends: .ingesting
  description: Deals all datasets in S3 out to clusters, and then rebuilds the index if asked to
  profile: all
  max_active_runs: 1
  params:
    skip_dwca_to_verbatim: !param {<<: *no}
    run_index: !param {<<: *no}
  clusters: [planning, ingesting, reindexing, reporting]

Ingest_{profile}_datasets:
  extends: .ingesting
  description: Runs the pipelines for a batch of datasets on one cluster
  matrix: {profile: [small, large]}
  params:
    datasetIds: !param {<<: *ids, default: ""}
    skip_dwca_to_verbatim: !param {<<: *no}
    run_indexing: !param {<<: *no}
  clusters: [emr, reporting]

.loading:
  extends: .ingesting
  params:
    skip_collectory_download: !param {<<: *no}
  clusters: [fetching, planning, ingesting, reporting]

Load_dataset:
  extends: .loading
  description: Copies the archives of some datasets from the registry to S3, and ingests them
  params:
    datasetIds: !param {<<: *ids, default: dr893}

Load_provider:
  extends: .loading
  description: Copies the archives of all of a provider's datasets to S3, and ingests them
  profile: provider
  params:
    dataProviderId: !param {default: dp42, type: string, pattern: "^dp[0-9]+$"}

Full_index_to_solr:
  description: Builds a new SOLR collection of all datasets, checks it, and makes it the live one
  profile: full_index
  max_active_runs: 1
  params:
    includeSampling: !param {<<: *yes}
    includeJackKnife: !param {<<: *yes}
    includeClustering: !param {<<: *yes}
    includeOutlier: !param {<<: *yes}
    skipImageSync: !param {<<: *no}
    time_range: !param
      default: [null, null]
      description: Sync the images of the datasets ingested between two dates, and not of those with recent uploads
      type: array
      items: {type: [string, "null"]}
      minItems: 2
      maxItems: 2
  clusters: [collection, emr, reporting]

SOLR_dataset_indexing:
  description: Replaces one dataset in the live SOLR collection
  profile: dataset_index
  params:
    datasetId: !param {default: dr1010, type: string, pattern: "^dr[0-9]+$"}
  clusters: [emr, reporting]
