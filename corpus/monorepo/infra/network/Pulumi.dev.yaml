config:
  sky:region: north-1
  network:subnetRange: 10.0.1.0/24
