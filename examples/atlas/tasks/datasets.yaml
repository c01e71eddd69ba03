name_datasets:
  default:
    default: {type: python, python_callable: ala.registry.named_datasets, op_args: ["{{ params.datasetIds }}"]}
  provider:
    default:
      type: python
      python_callable: ala.registry.datasets_of_provider
      op_kwargs:
        provider: "{{ params.dataProviderId }}"
        registry: &registry {url: "{{ var.value.registry_url }}", api_key: "{{ var.value.ala_api_key }}"}

copy_archives:
  type: python
  python_callable: ala.registry.copy_archives
  op_kwargs: {datasets: !output name_datasets, registry: *registry, bucket: "{{ var.value.s3_bucket_dwca }}"}
  run_if: "{{ params.skip_collectory_download | lower == 'false' }}"

list_datasets:
  all:
    default:
      type: python
      python_callable: ala.listing.all_sizes
      op_kwargs:
        archive_bucket: "{{ var.value.s3_bucket_dwca }}"
        avro_bucket: "{{ var.value.s3_bucket_avro }}"
        verbatim: "{{ params.skip_dwca_to_verbatim }}"
        excluded: "{{ var.value.get('excluded_datasets', '').split() }}"
      show_return_value_in_logs: false
  default:
    default:
      type: python
      python_callable: ala.listing.archive_sizes
      op_kwargs: {datasets: !output name_datasets, bucket: "{{ var.value.s3_bucket_dwca }}"}

.batches: &batches
  sizes: !output list_datasets
  conf:
    load_images: "{{ params.load_images }}"
    override_uuid_percentage_check: "{{ params.override_uuid_percentage_check }}"
    skip_dwca_to_verbatim: "{{ params.get('skip_dwca_to_verbatim', false) }}"

partition_datasets:
  all:
    default: &partition
      type: python
      python_callable: ala.batches.dealt
      op_kwargs:
        <<: *batches
        # How many clusters, and how many bytes for each.
        small:
          - "{{ var.value.get('emr_small_cluster_node_count', 10) }}"
          - "{{ var.value.get('emr_small_cluster_total_threshold', 200000000) }}"
        large:
          - "{{ var.value.get('emr_large_cluster_node_count', 8) }}"
          - "{{ var.value.get('emr_large_cluster_total_threshold', 5000000000) }}"
      run_if: "{{ ti.xcom_pull(task_ids='list_datasets') | length > 0 }}"
  default:
    default:
      <<: *partition
      python_callable: ala.batches.by_size
      op_kwargs: {<<: *batches, small: 5000000, large: 5000000000}

ingest_small: &ingest
  type: trigger
  trigger_dag_id: Ingest_small_datasets
  wait_for_completion: true
  pool: ingest_all_small_pool
  expand: {conf: !output partition_datasets.small}

ingest_large:
  <<: *ingest
  trigger_dag_id: Ingest_large_datasets
  pool: ingest_all_large_pool
  expand: {conf: !output partition_datasets.large}

ingest_xlarge:
  <<: *ingest
  trigger_dag_id: Ingest_large_datasets
  pool: ingest_all_xlarge_pool
  expand: {conf: !output partition_datasets.xlarge}

full_index:
  type: trigger
  trigger_dag_id: Full_index_to_solr
  wait_for_completion: true
  conf: {skipImageSync: true}  # Ingesting has just done that.
  run_if: "{{ params.run_index }}"
