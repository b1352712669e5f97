name: sky
resources:
  sky:net/network:Network:
    inputProperties:
      range: {type: string}
      zone: {type: string}
    requiredInputs: [range]
  sky:net/firewall:Firewall:
    inputProperties:
      networkId: {type: string}
      rules: {type: array, items: {$ref: "#/types/sky:net/Rule:Rule"}}
    requiredInputs: [networkId]
    properties:
      address: {type: string}
types:
  sky:net/Rule:Rule:
    type: object
    properties:
      port: {type: integer}
      protocol: {$ref: "#/types/sky:net/Protocol:Protocol"}
    required: [port]
  sky:net/Protocol:Protocol:
    type: string
    enum: [{value: tcp}, {value: udp}]
functions:
  sky:index/getZone:getZone:
    inputs:
      properties:
        region: {type: string}
      required: [region]
    outputs:
      properties:
        name: {type: string}
