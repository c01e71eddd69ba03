default:
  platform: web
  schedule: null
  is_paused_upon_creation: false
  default_args: {owner: shop, start_date: 2026-01-01}

# It needs helper tasks of many kinds.
orders:
  params: {rows: 10}
  clusters:
    intake: {group: true}
    storage: {group: true}
    reporting:
    forecasts: {start_date: 2100-01-01}

payments:
  schedule: "@daily"
  is_paused_upon_creation: true
  clusters: [settling]

greeting:
  params:
    times: !param {default: 2, type: integer, minimum: 1, maximum: 9, description: How often to say it}
    language: !param {default: en, enum: [en, de, fr]}
    loudly: !param {default: false, type: boolean}
    name: world
    year: 2026
  clusters: [greeting]

refunds:
  tags: [finance]
  clusters: [refunding]
