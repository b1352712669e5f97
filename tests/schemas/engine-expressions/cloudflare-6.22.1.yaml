name: cloudflare
resources:
  cloudflare:index/loadBalancer:LoadBalancer:
    inputProperties:
      zoneId: {type: string}
      name: {type: string}
      defaultPools: {type: array, items: {type: string}}
      fallbackPool: {type: string}
      regionPools: {type: object, additionalProperties: {type: array, items: {type: string}}}
    properties:
      regionPools: {type: object, additionalProperties: {type: array, items: {type: string}}}
