config:
  sky:region: north-1
  app:replicas: 3
