extract: {type: bash, bash_command: exit 1}
use_yesterday: {type: dummy}
clean: {type: dummy}
route:
  type: branch
  cases: [{if: "{{ params.rows < 50 }}", then: small}]
  else: large
compact: {type: dummy}
archive: {type: dummy}
list_files: {type: python, python_callable: copy.copy, op_args: [{commands: [echo a, echo b]}]}
each_file: {type: bash, expand: {bash_command: !output list_files.commands}}
forecast: {type: dummy}
report: {type: dummy}
reconcile: {type: dummy}
settle: {type: dummy}
greet:
  type: bash
  bash_command: echo said {{ params.times + 1 }} {{ params.language }} {{ params.loudly }} {{ params.name }} {{ params.year + 1 }}
refund:
  type: bash
  bash_comand: echo "<b>{{ ds }}</b>"
  retries: <i>*many*</i>
