tracking:
  - wait_for_events
  - wait_for_store_reports
  - import_events:
      retries: 4

userbase:
  - events_complete
  - calc_userbase
  - calc_retention:
      start_date: 2025-01-08  # it looks a week back

# A task may be in several clusters; it is built once.
bookings:
  - events_complete
  - calc_bookings

reporting:
  - publish_report

overview:
  - jelly_ios_ready
  - office_hours
  - publish_overview
