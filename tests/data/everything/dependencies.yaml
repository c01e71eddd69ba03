small: [{task: route, branch: small}]
large: [{task: route, branch: large}]
archive:
  - any: [small, large]
load: [extract, (small)]
alert: [{task: load, when: failed, handled: true}]
1st-after.load: [load]
dag: [{cluster: bookings, when: done}]
commands: start_cluster
stop_cluster: [commands]
give_up:
  - {game: !format "payments_{platform}", task: settle, offset: -1d, timeout: 6h}
