name: random
resources:
  random:index/randomPassword:RandomPassword:
    inputProperties:
      length: {type: integer, willReplaceOnChanges: true}
    properties:
      result: {type: string, secret: true}
