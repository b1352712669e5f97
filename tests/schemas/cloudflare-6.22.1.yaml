name: cloudflare
resources:
  cloudflare:index/dnsRecord:DnsRecord:
    inputProperties:
      zoneId: {type: string}
      name: {type: string}
      type: {type: string}
      ttl: {type: number}
