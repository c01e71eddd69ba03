watch_rating:
  type: rating_alert  # named in dags/store_reviews.py
  store: "the {{ params.platform }} store"
  ratings: [5, 4, 4, 2, 5]
  threshold: 3.8
