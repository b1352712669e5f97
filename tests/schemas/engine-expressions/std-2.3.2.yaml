name: std
functions:
  std:index:substr:
    inputs:
      properties:
        input: {type: string}
        length: {type: integer}
        offset: {type: integer}
    outputs:
      properties:
        result: {type: string}
