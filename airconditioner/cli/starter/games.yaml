# yaml-language-server: $schema=.schemas/games.schema.json
# One DAG for each key. `default` lies under them all.
default:
  catchup: false
  default_args:
    owner: data-team
    start_date: 2026-01-01
  params:
    currency: EUR

puzzle_ios:
  platform: ios
  clusters: [core, revenue]

puzzle_android:
  platform: android
  clusters: [core]
