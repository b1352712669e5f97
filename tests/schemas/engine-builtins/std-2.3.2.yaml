name: std
functions:
  std:index:cidrsubnet:
    inputs:
      properties:
        input: {type: string}
        newbits: {type: integer}
        netnum: {type: integer}
      required: [input, newbits, netnum]
    outputs:
      properties:
        result: {type: string}
  std:index:filebase64sha256:
    inputs:
      properties:
        input: {type: string}
      required: [input]
    outputs:
      properties:
        result: {type: string}
  std:index:fileexists:
    inputs:
      properties:
        input: {type: string}
      required: [input]
    outputs:
      properties:
        result: {type: boolean}
  std:index:regex:
    inputs:
      properties:
        pattern: {type: string}
        string: {type: string}
      required: [pattern, string]
    outputs:
      properties:
        result: {$ref: "pulumi.json#/Any"}
