default:
  params: {environment: test}
  default_args: {poke_interval: 2}
