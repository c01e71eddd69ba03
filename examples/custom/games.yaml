store_reviews:
  platform: ios
  catchup: false
  default_args:
    owner: community
    start_date: 2026-01-01
  clusters: [reviews]
