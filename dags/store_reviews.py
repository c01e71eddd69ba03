"""An Airflow DAG file that adds a task type of its own."""

from typing import Any

from airflow.models import BaseOperator

from airconditioner import DAGBuilder


class RatingAlertOperator(BaseOperator):
    """Fails when the mean of a game's store ratings drops below a threshold."""

    template_fields = ("store",)

    def __init__(self, *, store: str, ratings: list[int], threshold: float = 3.5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.store = store
        self.ratings = ratings
        self.threshold = threshold

    def execute(self, context: Any) -> float:
        mean = sum(self.ratings) / len(self.ratings)
        if mean < self.threshold:
            raise ValueError(f"{self.params['game']} has {mean:.1f} stars in {self.store}")
        return mean


DAGBuilder(yaml_path="../examples/custom", custom_task_types={"rating_alert": RatingAlertOperator}).build(
    target=globals()
)
