name: vault
functions:
  vault:generic/getSecret:getSecret:
    inputs:
      properties:
        path: {type: string}
    outputs:
      properties:
        dataJson: {type: string, secret: true}
