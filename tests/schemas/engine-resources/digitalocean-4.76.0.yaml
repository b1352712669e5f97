resources:
  digitalocean:index/tag:Tag:
    inputProperties:
      name: {type: string}
    properties:
      name: {type: string}
    stateInputs:
      properties:
        name: {type: string}
functions:
  digitalocean:index/getRegion:getRegion:
    inputs:
      properties:
        slug: {type: string}
    outputs:
      properties:
        name: {type: string}
        slug: {type: string}
