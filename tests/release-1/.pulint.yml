schemas: [schemas]
baseline: baseline.json
exclude: [old]
rules:
  unknown-field: error
  invalid-enum: warning
  interpolated-collection: note
  unquoted-map-value: off
