name: gcp
resources:
  gcp:compute/firewall:Firewall:
    inputProperties:
      network: {type: string}
      sourceRanges: {type: array, items: {type: string}}
      allows: {type: array, items: {$ref: "#/types/gcp:compute/FirewallAllow:FirewallAllow"}}
types:
  gcp:compute/FirewallAllow:FirewallAllow:
    type: object
    properties:
      protocol: {type: string}
      ports: {type: array, items: {type: string}}
