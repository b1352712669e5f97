config:
  sky:region: north-1
  network:subnetRange: 10.0.2.0/24
