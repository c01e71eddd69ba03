import_events:
  - wait_for_events

events_complete:
  - import_events

calc_userbase:
  - events_complete

calc_retention:
  - calc_userbase

calc_bookings:
  - events_complete
  - wait_for_store_reports

# A name in brackets counts only where the game has that task, and only on its dates.
publish_report:
  - import_events
  - (calc_userbase)
  - (calc_retention)
  - (calc_bookings)

publish_overview:
  - jelly_ios_ready
  - office_hours
