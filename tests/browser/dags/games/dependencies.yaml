use_yesterday: [{task: extract, when: failed, handled: true}]
clean: [{any: [extract, use_yesterday]}]
route: [clean]
compact: [{task: route, branch: large}]
archive: [{any: [{task: route, branch: small}, compact]}]
report: [archive, each_file, (forecast)]
reconcile:
  - {task: report, when: done}
  - {game: payments, task: settle, offset: -1d, timeout: 6h}
