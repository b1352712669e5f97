name: gcp
resources:
  gcp:compute/firewall:Firewall:
    inputProperties:
      allows: {type: array, items: {$ref: "#/types/gcp:compute/FirewallAllow:FirewallAllow"}}
      name: {type: string}
      network: {type: string}
      sourceRanges: {type: array, items: {type: string}}
  gcp:compute/network:Network:
    inputProperties:
      name: {type: string}
types:
  gcp:compute/FirewallAllow:FirewallAllow:
    type: object
    properties:
      ports: {type: array, items: {type: string}}
      protocol: {type: string}
