name: digitalocean
resources:
  digitalocean:index/databaseCluster:DatabaseCluster:
    inputProperties:
      engine: {type: string}
      nodeCount: {type: integer}
      region: {type: string}
      size: {type: string}
    requiredInputs: [engine, nodeCount, region, size]
functions:
  digitalocean:index/getRegion:getRegion:
    inputs:
      properties:
        slug: {type: string}
