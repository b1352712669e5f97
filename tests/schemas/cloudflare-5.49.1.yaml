name: cloudflare
resources:
  cloudflare:index/record:Record:
    inputProperties:
      zoneId: {type: string}
      name: {type: string}
      type: {type: string}
      allowOverwrite: {type: boolean}
