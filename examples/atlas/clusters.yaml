fetching: [name_datasets, copy_archives]
planning: [list_datasets, partition_datasets]
ingesting: [ingest_small, ingest_large, ingest_xlarge]
reindexing: [full_index]
emr: [list_steps, create_cluster, add_steps, watch_steps, terminate_cluster]
collection:
  - live_collection
  - find_new_images
  - create_collection
  - add_replicas
  - switch_alias
  - remove_old_collections
  - clear_dashboard
reporting: [notify_success]
