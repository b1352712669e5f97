name: kafka
provider:
  inputProperties:
    bootstrapServers: {type: array, items: {type: string}}
resources:
  kafka:index/topic:Topic:
    inputProperties:
      partitions: {type: integer}
      replicationFactor: {type: integer}
      config: {type: object, additionalProperties: {type: string}}
