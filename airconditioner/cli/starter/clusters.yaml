# yaml-language-server: $schema=.schemas/clusters.schema.json
# Games take their tasks by cluster.
core:
  - extract
  - report

revenue:
  - sum_revenue
