name: cloudflare
resources:
  cloudflare:index/dnsRecord:DnsRecord:
    inputProperties:
      zoneId: {type: string}
      name: {type: string}
      type: {type: string}
      ttl: {type: number}
  cloudflare:index/zone:Zone:
    inputProperties:
      account: {$ref: "#/types/cloudflare:index/ZoneAccount:ZoneAccount"}
      name: {type: string}
    requiredInputs: [account, name]
types:
  cloudflare:index/ZoneAccount:ZoneAccount:
    type: object
    properties:
      id: {type: string}
