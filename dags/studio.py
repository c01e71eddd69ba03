from airconditioner import DAGBuilder  # airflow DAG

DAGBuilder(yaml_path="../examples/yaml").build(target=globals())
