# What a cluster runs. ala/steps.py says what the keys of a step mean.

.process: &process
  - name: DwCA to verbatim
    script: la-pipelines dwca-avro
    unless: &from_verbatim "{{ params.skip_dwca_to_verbatim }}"
  - {name: Interpretation, pipeline: interpret}
  - {name: UUID, pipeline: uuid, unless: &override "{{ params.override_uuid_percentage_check }}"}
  - {name: UUID, pipeline: uuid, extra_args: {overridePercentageCheck: "true"}, only_if: *override}
  - {name: Sensitive data, pipeline: sds}
  - {name: Image loading, pipeline: image-load, only_if: "{{ params.load_images }}"}
  - {name: Image syncing, pipeline: image-sync}
  - {name: Index records, pipeline: index}
  - &delete
    name: Delete from SOLR
    run: >-
      curl --fail {{ var.value.solr_url }}/{{ var.value.solr_collection }}/update?commit=true -H Content-Type:text/xml
      --data-binary '<delete><query>{!terms f=dataResourceUid}{{
      params.get("datasetIds", params.get("datasetId")).split() | join(",") }}</query></delete>'
    only_if: &indexing "{{ params.run_indexing }}"
  - {name: SOLR indexing, pipeline: solr, only_if: *indexing}
  - {name: Export, pipeline: dwca-export}
  - {name: Frictionless, script: /tmp/frictionless.sh}

list_steps:
  small:
    default: &ingest
      type: python
      python_callable: ala.steps.emr_steps
      run_if: "{{ params.datasetIds | trim != '' }}"
      op_kwargs:
        datasets: "{{ params.datasetIds }}"
        on_cluster: false
        steps:
          - name: Download archives
            script: /tmp/download-datasets.sh {{ var.value.s3_bucket_dwca }} {{ var.value.s3_bucket_avro }}
            unless: *from_verbatim
          - name: Download verbatim records
            script: /tmp/download-datasets-avro.sh {{ var.value.s3_bucket_avro }}
            only_if: *from_verbatim
          - *process
          - {name: Upload data, script: "/tmp/upload-datasets.sh {{ var.value.s3_bucket_avro }}"}
          - &upload_export {name: Upload export, script: "/tmp/upload-export.sh {{ var.value.s3_bucket_avro }}"}

  large:
    default:
      <<: *ingest
      op_kwargs:
        datasets: "{{ params.datasetIds }}"
        steps:
          - name: Download archives
            script: /tmp/download-datasets-hdfs.sh {{ var.value.s3_bucket_dwca }} {{ var.value.s3_bucket_avro }}
            unless: *from_verbatim
          - name: Download verbatim records
            script: /tmp/download-datasets-avro-hdfs.sh {{ var.value.s3_bucket_avro }}
            only_if: *from_verbatim
          - *process
          - {name: Upload data, script: "/tmp/upload-hdfs-datasets.sh {{ var.value.s3_bucket_avro }}"}
          - *upload_export

  dataset_index:
    default:
      type: python
      python_callable: ala.steps.emr_steps
      op_kwargs:
        datasets: "{{ params.datasetId }}"
        steps:
          - name: Download index records
            copy_from: s3://{{ var.value.s3_bucket_avro }}/pipelines-all-datasets/index-record/{{ params.datasetId }}
            copy_to: hdfs:///pipelines-all-datasets/index-record/{{ params.datasetId }}
          - {<<: *delete, only_if: true}
          - {name: SOLR indexing, pipeline: solr}

  full_index:
    default:
      type: python
      python_callable: ala.steps.emr_steps
      op_kwargs:
        datasets: all
        steps:
          - name: Download datasets with new images
            script: /tmp/download-datasets-image-sync.sh {{ var.value.s3_bucket_avro }}
            datasets: !output find_new_images
          - {name: Image syncing, pipeline: image-sync, datasets: !output find_new_images}
          - name: Index records
            pipeline: index
            datasets: !output find_new_images
            extra_args: {timeBufferInMillis: 604800000}
          - name: Upload datasets with new images
            script: /tmp/upload-indexed-image-sync-datasets.sh {{ var.value.s3_bucket_avro }}
            datasets: !output find_new_images
          - name: Download index records
            copy_from: s3://{{ var.value.s3_bucket_avro }}/pipelines-all-datasets
            copy_to: hdfs:///pipelines-all-datasets
          - {name: Sampling, pipeline: sample}
          - {name: Jackknife, pipeline: jackknife}
          - {name: Clustering, pipeline: clustering}
          - name: Download outliers
            copy_from: &outliers s3://{{ var.value.s3_bucket_avro }}/pipelines-outlier
            copy_to: hdfs:///pipelines-outlier
            may_fail: true
          - name: Download annotations
            copy_from: s3://{{ var.value.s3_bucket_avro }}/pipelines-annotations/
            copy_to: hdfs:///pipelines-annotations/
            may_fail: true
          - {name: Outliers, pipeline: outlier}
          - name: SOLR indexing
            pipeline: solr
            extra_args:
              solrCollection: !output create_collection
              numOfPartitions: "{{ 8 if params.includeSampling | lower == 'true' else 1 }}"
              includeSampling: "{{ params.includeSampling | lower }}"
              includeJackKnife: "{{ params.includeJackKnife | lower }}"
              includeClustering: "{{ params.includeClustering | lower }}"
              includeOutlier: "{{ params.includeOutlier | lower }}"
          - name: Commit
            run: >-
              curl --fail -X POST
              {{ var.value.solr_url }}/{{ ti.xcom_pull(task_ids='create_collection') }}/update?commit=true
          - name: Clear old outliers
            run: aws s3 rm s3://{{ var.value.s3_bucket_avro }}/pipelines-outlier/all --recursive
          - name: Clear folder marker
            run: hdfs dfs -rm -f /pipelines-outlier/pipelines-outlier_$folder$
            may_fail: true
          - {name: Upload outliers, copy_from: "hdfs:///pipelines-outlier", copy_to: *outliers, may_fail: true}
          - name: Upload sampling
            copy_from: hdfs:///pipelines-all-datasets/sampling
            copy_to: s3://{{ var.value.s3_bucket_avro }}/pipelines-all-datasets/sampling
            may_fail: true
          - name: Upload sampling metrics
            copy_from: hdfs:///pipelines-all-datasets/sampling-metrics.yml
            copy_to: s3://{{ var.value.s3_bucket_avro }}/pipelines-all-datasets/
            may_fail: true
          - name: Compare with the live collection
            run: >-
              python3 /tmp/update_collection_alias_cli.py --solr_base {{ var.value.solr_url }}
              --old_collection {{ var.value.solr_collection }}
              --new_collection {{ ti.xcom_pull(task_ids='create_collection') }} --run_checks_only true auto_all
