name: gcp
resources:
  gcp:compute/disk:Disk:
    inputProperties:
      zone: {type: string}
  gcp:compute/firewall:Firewall:
    inputProperties:
      network: {type: string}
      sourceRanges: {type: array, items: {type: string}}
      allows: {type: array, items: {$ref: "#/types/gcp:compute/FirewallAllow:FirewallAllow"}}
  gcp:compute/subnetwork:Subnetwork:
    inputProperties:
      network: {type: string}
      region: {type: string}
      ipCidrRange: {type: string}
types:
  gcp:compute/FirewallAllow:FirewallAllow:
    type: object
    properties:
      protocol: {type: string}
      ports: {type: array, items: {type: string}}
