config:
  sky:region: north-1
  network:subnetRange: 10.0.3.0/24
