from airconditioner import DAGBuilder  # airflow DAG

DAGBuilder(yaml_path=".").build(target=globals())
