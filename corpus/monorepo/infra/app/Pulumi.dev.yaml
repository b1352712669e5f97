config:
  sky:region: north-1
