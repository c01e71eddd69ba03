"""A custom operator. Modules beside the YAML can be named by their dotted path."""

from typing import Any

from airflow.models import BaseOperator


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
