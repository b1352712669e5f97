config:
  talos-cluster:node: 192.0.2.20
