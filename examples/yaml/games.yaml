# A studio with three titles. Each key is one DAG, and `default` lies under them all.
default:
  catchup: false
  default_args:
    owner: analytics
    start_date: 2025-01-01
    retries: 1
    retry_delay: !timedelta 10m
    email: [data-alerts@example.com]
    email_on_retry: false
    poke_interval: 5m  # reaches only the sensors
  params:
    currency: EUR
    warehouse:
      schema: analytics
      keep_days: 400

jelly_ios:
  platform: ios
  default_args:
    depends_on_past: true
  params:
    warehouse:
      keep_days: 730  # the schema still comes from `default`
  clusters:
    tracking:
    userbase:
    bookings:
      start_date: 2025-03-01  # the shop opened later
      retries: 3
    reporting:

jelly_android:
  platform: android
  clusters: [tracking, userbase, bookings, reporting]

pearls_ios:
  platform: ios
  profile: low_traffic
  default_args:
    owner: pearls-team
    start_date: 2025-06-01T09:00:00+02:00
  params:
    currency: USD
  clusters:
    tracking:
    userbase:
      exclude: calc_retention
    reporting:

# A soft launch without a warehouse yet, so it runs anywhere.
bubbles_web:
  platform: web
  profile: low_traffic
  default_args:
    start_date: 2026-01-01
  params:
  clusters: [tracking, reporting]

studio_overview:
  platform: all
  default_args:
    end_date: 2029-12-31
  clusters: [overview]
