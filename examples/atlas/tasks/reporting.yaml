# A callback, so that an outage of Slack does not fail work that is done.
notify_success:
  type: dummy
  on_success_callback: !object
    class: airflow.providers.http.notifications.http.HttpNotifier
    http_conn_id: slack_default
    endpoint: "{{ conn.slack_default.password }}"
    extra_options: {timeout: 30}
    json: {text: !format ":large_green_circle: [{environment}] {game} succeeded in {{ run_id }}"}
