name: talos-cluster
runtime: yaml
description: Type-checks, deploys, and then crashes the provider.

config:
  node:
    type: string
    description: The address of the first control plane node.

resources:
  secrets:
    type: talos:machine:Secrets
  bootstrap:
    type: talos:machine:Bootstrap
    properties:
      node: ${node}
      clientConfiguration: ${secrets.clientConfiguration}
