.master: &master
  Name: Master nodes
  InstanceRole: MASTER
  Market: "{{ var.value.master_market }}"
  InstanceCount: 1
  InstanceType: "{{ var.value.ec2_large_instance_type }}"
  EbsConfiguration:
    EbsBlockDeviceConfigs:
      - VolumeSpecification: {VolumeType: standard, SizeInGB: "{{ var.value.ec2_large_ebs_size_in_gb }}"}

.instances: &instances
  KeepJobFlowAliveWhenNoSteps: true  # Its steps arrive after it has started.
  Ec2KeyName: "{{ var.value.ec2_key_name }}"
  Ec2SubnetId: "{{ var.value.ec2_subnet_id }}"
  AdditionalMasterSecurityGroups: "{{ var.value.ec2_additional_master_security_groups.replace(',', ' ').split() }}"
  AdditionalSlaveSecurityGroups: "{{ var.value.ec2_additional_slave_security_groups.replace(',', ' ').split() }}"
  InstanceGroups:
    - *master
    - <<: *master
      Name: Core nodes
      InstanceRole: CORE
      Market: "{{ var.value.slave_market }}"
      InstanceCount: "{{ var.value.ec2_large_instance_count }}"

.cluster: &cluster
  Name: !format "[{environment}] {game} {{ run_id | truncate(200) }}"
  ReleaseLabel: "{{ var.value.emr_release }}"
  Applications: [{Name: Spark}, {Name: Hadoop}]
  Configurations: [{Classification: spark, Properties: "{{ var.json.spark_properties }}"}]
  JobFlowRole: "{{ var.value.job_flow_role }}"
  ServiceRole: "{{ var.value.service_role }}"
  LogUri: !format "s3://{{ var.value.s3_bucket }}/airflow/logs/{game}"
  VisibleToAllUsers: true
  AutoTerminationPolicy: {IdleTimeout: 3600}  # In case Airflow itself is gone.
  Instances: *instances
  Tags:
    - {Key: for-use-with-amazon-emr-managed-policies, Value: "true"}
    - {Key: component, Value: ingestion}
    - {Key: product, Value: pipeline}
    - {Key: environment, Value: !format "{environment}"}
    - {Key: operation, Value: !format "{game}"}
    - {Key: data-resources, Value: "{{ params.get('datasetIds', params.get('datasetId', 'ALL')) | truncate(250) }}"}

.configure: &configure
  Name: Pipelines YAML config
  ScriptBootstrapAction:
    Path: "s3://{{ var.value.s3_bucket }}/airflow/dags/sh/bootstrap-la-pipelines-config.sh"
    Args:
      - "{{ var.value.s3_bucket }}"
      - "{{ var.value.ala_api_key }}"
      - "{{ var.value.registry_url }}"
      - "{{ var.value.lists_url }}"
      - "{{ var.value.sds_url }}"
      - "{{ var.value.doi_url }}"
      - "{{ var.value.name_matching_url }}"
      - "{{ var.value.sampling_url }}"
      - "{{ var.value.images_url }}"
      - "{{ var.value.solr_url }}"
      - "{{ var.value.zk_url }}"
      - "{{ var.value.solr_collection }}"
      - "{{ var.value.solr_configset }}"
      - "{{ var.value.es_hosts }}"
      - "{{ var.value.es_alias }}"

.monitor: &monitor
  Name: CloudWatch Agent
  ScriptBootstrapAction: {Path: "s3://{{ var.value.s3_bucket }}/airflow/dags/sh/bootstrap-cloudwatch-agent.sh"}

.ingest_bootstrap: &ingest_bootstrap
  - Name: Pipelines
    ScriptBootstrapAction:
      Path: !format "s3://{{ var.value.s3_bucket }}/airflow/dags/sh/bootstrap-ingest-{profile}-actions.sh"
      Args: ["{{ var.value.s3_bucket }}"]
  - *configure
  - *monitor

create_cluster:
  default:
    default: &create
      type: airflow.providers.amazon.aws.operators.emr.EmrCreateJobFlowOperator
      emr_conn_id: null
      job_flow_overrides:
        <<: *cluster
        BootstrapActions:
          - Name: Pipelines
            ScriptBootstrapAction:
              Path: s3://{{ var.value.s3_bucket }}/airflow/dags/sh/bootstrap-index-actions.sh
              Args: ["{{ var.value.s3_bucket }}"]
          - *configure
          - *monitor
  large:
    default:
      <<: *create
      job_flow_overrides: {<<: *cluster, BootstrapActions: *ingest_bootstrap}
  small:
    default:
      <<: *create
      job_flow_overrides:
        <<: *cluster
        BootstrapActions: *ingest_bootstrap
        Instances:
          <<: *instances
          InstanceGroups:
            - <<: *master
              InstanceType: "{{ var.value.ec2_small_instance_type }}"
              EbsConfiguration:
                EbsBlockDeviceConfigs:
                  - VolumeSpecification: {VolumeType: standard, SizeInGB: "{{ var.value.ec2_small_ebs_size_in_gb }}"}

add_steps:
  type: airflow.providers.amazon.aws.operators.emr.EmrAddStepsOperator
  job_flow_id: !output create_cluster
  steps: !output list_steps

# EMR cancels the steps after one that fails, so the last one speaks for all.
watch_steps:
  type: airflow.providers.amazon.aws.sensors.emr.EmrStepSensor
  job_flow_id: !output create_cluster
  step_id: "{{ ti.xcom_pull(task_ids='add_steps') | last }}"
  mode: reschedule
  timeout: 12h  # Unlike a timeout of the whole run, this lets the teardown happen.

terminate_cluster:
  type: airflow.providers.amazon.aws.operators.emr.EmrTerminateJobFlowOperator
  job_flow_id: !output create_cluster
  teardown_of: create_cluster
  retries: 3
