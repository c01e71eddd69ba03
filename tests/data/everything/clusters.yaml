core: [extract, commands, maybe, route, small, large, archive, load, alert, 1st-after.load, dag, start_cluster, stop_cluster]
bookings:
  - bookings
  - each_key: {retries: 1}
  - each_command
  - each_call
paying: [settle, start_jelly]
waiting: give_up
