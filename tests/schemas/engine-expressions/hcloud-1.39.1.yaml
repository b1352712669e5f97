name: hcloud
resources:
  hcloud:index/network:Network:
    inputProperties:
      ipRange: {type: string}
functions:
  hcloud:index/getImage:getImage:
    inputs:
      properties:
        id: {type: integer}
        name: {type: string}
        mostRecent: {type: boolean}
  hcloud:index/getNetwork:getNetwork:
    inputs:
      properties:
        id: {type: integer}
        labels: {type: object, additionalProperties: {type: string}}
    outputs:
      properties:
        name: {type: string}
