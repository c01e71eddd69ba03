# task > profile > platform > settings
wait_for_events:
  default:
    default: &wait
      type: time_delta
      delta: !timedelta 2h
      mode: reschedule
  low_traffic:
    default:
      <<: *wait
      delta: 30 minutes

# It has the longer delta, so it is chained behind wait_for_events.
wait_for_store_reports:
  default:
    ios:
      <<: *wait
      delta: !timedelta 6h30m
    android:
      <<: *wait
      delta: PT4H
    default:
      type: none  # the web has no store

import_events:
  default:
    default:
      type: bash
      bash_command: scripts/import_events.sh
      execution_timeout: 1h
      env:
        GAME: "{{ params.game }}"
        DAY: "{{ ds }}"
        TRACKING_VERSION: 1.10  # text is expected here, so it stays 1.10
      append_env: yes

events_complete:
  default:
    default:
      type: sql_sensor
      conn_id: warehouse
      sql: SELECT COUNT(*) FROM events WHERE game = '{{ params.game }}' AND day = '{{ ds }}'
  low_traffic:
    default:
      type: dummy  # a day without events is no reason to wait

calc_userbase:
  default:
    default:
      type: mysql
      mysql_conn_id: warehouse
      sql: sql/userbase.sql

calc_retention:
  default:
    default:
      type: mysql
      mysql_conn_id: warehouse
      sql: sql/retention.sql
      params:
        days: 7

calc_bookings:
  default:
    ios:
      type: mysql
      mysql_conn_id: warehouse
      sql: sql/bookings.sql
      params: {store_share: 0.3}
    android:
      type: mysql
      mysql_conn_id: warehouse
      sql: sql/bookings.sql
      params: {store_share: 0.15}

publish_report:
  default:
    default:
      type: bash
      bash_command: echo "report for {{ params.game }} on {{ ds }}, in {{ params.currency }}"

jelly_ios_ready:
  default:
    default:
      type: task
      external_dag_id: jelly_ios
      external_task_id: publish_report
      mode: reschedule
      timeout: 12h

office_hours:
  default:
    default:
      type: time_sensor
      target_time: 7:30
      mode: reschedule

publish_overview:
  default:
    default:
      type: bash
      bash_command: echo "studio overview for {{ ds }}"
