name: cloudflare
resources:
  cloudflare:index/record:Record:
    inputProperties:
      zoneId: {type: string}
      name: {type: string}
      type: {type: string}
      allowOverwrite: {type: boolean}
  cloudflare:index/zone:Zone:
    inputProperties:
      accountId: {type: string}
      zone: {type: string}
    requiredInputs: [accountId, zone]
