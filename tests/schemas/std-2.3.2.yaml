name: std
functions:
  std:index:join:
    inputs:
      properties:
        separator: {type: string}
        input: {type: array, items: {type: string}}
      required: [separator, input]
    outputs:
      properties:
        result: {type: string}
  std:index:jsondecode:
    inputs:
      properties:
        input: {type: string}
      required: [input]
    outputs:
      properties:
        result: {$ref: "pulumi.json#/Any"}
  std:index:upper:
    inputs:
      properties:
        input: {type: string}
      required: [input]
    outputs:
      properties:
        result: {type: string}
