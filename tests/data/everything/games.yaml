# Uses every feature of the language at once.
default:
  default_args:
    owner: me
    start_date: 2026-01-01
    email: me@example.com
    retry_exponential_backoff: true
    on_failure_callback: jobs_for_everything.page
    poke_interval: 5m
.puzzle:
  schedule: 0 3 * * *
  timezone: Europe/Berlin
  data_interval: true
  tags: [puzzle, daily, b, a]
  doc_md: "A \"\"\"quoted\"\"\" \\ text\nwith {braces}, 'quotes' and ünïcode \u2028 in it"
  template_searchpath: sql
  clusters: [core, bookings]
jelly_{platform}:
  extends: .puzzle
  matrix: {platform: [ios, android]}
  params:
    limit: !param {default: 100, type: integer, minimum: 1}
    full: false
    "odd key": [1, {two: null}]
  clusters:
    bookings: {group: true, retries: 2}
  overrides:
    load: {retries: 5}
payments_ios:
  platform: ios
  default_args: {end_date: 9999-12-31}
  clusters: paying
class:
  platform: ios
  schedule: {assets: ["s3://lake/jelly_ios"]}
  clusters: waiting
