catalogue:
  platform: web
  catchup: false
  default_args:
    owner: bookshop
    start_date: 2026-01-01
  clusters: [reviews]
