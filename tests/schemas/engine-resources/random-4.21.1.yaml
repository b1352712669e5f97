resources:
  random:index/randomInteger:RandomInteger:
    inputProperties:
      min: {type: integer}
      max: {type: integer}
    properties:
      result: {type: integer}
