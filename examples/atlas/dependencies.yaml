# An !output in a task is a dependency too.
list_datasets:
  - {task: (copy_archives), when: not_failed}
# A category without datasets is skipped, which holds nothing up. No datasets at all skips everything.
full_index:
  - partition_datasets
  - {cluster: ingesting, when: not_failed}

create_collection: [find_new_images]
create_cluster: [list_steps]
watch_steps: [add_steps]
terminate_cluster: [watch_steps]

add_replicas: [watch_steps]
switch_alias: [add_replicas]
remove_old_collections: [switch_alias]
clear_dashboard: [switch_alias]

notify_success:
  - (partition_datasets)
  - {cluster: ingesting, when: not_failed}
  - {task: (full_index), when: not_failed}
  - cluster: emr
  - cluster: collection
