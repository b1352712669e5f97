name: random
resources:
  random:index/randomPassword:RandomPassword:
    inputProperties:
      length: {type: integer}
      special: {type: boolean}
    requiredInputs: [length]
    properties:
      result: {type: string, secret: true}
  random:index/randomPet:RandomPet:
    inputProperties:
      length: {type: integer}
      prefix: {type: string}
      keepers: {type: object, additionalProperties: {type: string}}
    properties:
      keepers: {type: object, additionalProperties: {type: string}}
  random:index/randomShuffle:RandomShuffle:
    inputProperties:
      inputs: {type: array, items: {type: string}}
      resultCount: {type: integer}
      seed: {type: string}
    requiredInputs: [inputs]
    properties:
      results: {type: array, items: {type: string}}
  random:index/randomString:RandomString:
    inputProperties:
      length: {type: integer}
      special: {type: boolean}
    requiredInputs: [length]
  random:index/randomUuid:RandomUuid:
    properties:
      result: {type: string}
