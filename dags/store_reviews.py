"""An Airflow DAG file that adds a task type of its own: examples/custom/ratings.py has the operator."""

from airconditioner import DAGBuilder

custom_task_types = {"rating_alert": "ratings.RatingAlertOperator"}  # The class itself would do as well.
DAGBuilder(yaml_path="../examples/custom", custom_task_types=custom_task_types).build(target=globals())
