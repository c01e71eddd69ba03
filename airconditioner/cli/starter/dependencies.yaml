# yaml-language-server: $schema=.schemas/dependencies.schema.json
# What each task waits for. A name in brackets counts only in games that have that task.
sum_revenue:
  - extract

report:
  - extract
  - (sum_revenue)
