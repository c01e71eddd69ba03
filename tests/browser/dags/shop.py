from airconditioner import DAGBuilder  # airflow DAG

DAGBuilder(yaml_path="games", oozie_path="oozie").build(target=globals())
