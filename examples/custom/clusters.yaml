reviews:
  - watch_rating
