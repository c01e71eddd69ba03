live_collection:
  type: python
  python_callable: ala.solr.live_collection
  op_kwargs: {url: &solr "{{ var.value.solr_url }}", alias: &alias "{{ var.value.solr_collection }}"}

find_new_images:
  type: python
  python_callable: ala.images.datasets_to_sync
  op_kwargs:
    skip: "{{ params.skipImageSync }}"
    time_range: "{{ params.time_range }}"
    live_collection: !output live_collection
    images_url: "{{ var.value.images_url }}"
    bucket: "{{ var.value.s3_bucket_avro }}"
    excluded: "{{ var.value.get('excluded_datasets', '').split() }}"

create_collection:
  type: python
  python_callable: ala.solr.create_collection
  op_kwargs:
    url: *solr
    name: "{{ var.value.solr_collection }}-{{ dag_run.start_date.strftime('%Y-%m-%d-%H-%M') }}"
    configset: "{{ var.value.solr_configset }}"

add_replicas:
  type: python
  python_callable: ala.solr.add_replicas
  op_kwargs: {url: *solr, collection: !output create_collection, copies: "{{ var.value.solr_collection_rf }}"}

switch_alias:
  type: python
  python_callable: ala.solr.switch_alias
  op_kwargs: {url: *solr, alias: *alias, collection: !output create_collection}

remove_old_collections:
  type: python
  python_callable: ala.solr.remove_old_collections
  op_kwargs:
    url: *solr
    alias: *alias
    keep: [!output live_collection, "{{ var.value.solr_collection_to_keep }}"]

clear_dashboard:
  type: python
  python_callable: ala.web.visit
  op_args: ["{{ var.value.dashboard_cache_clear_url }}"]
