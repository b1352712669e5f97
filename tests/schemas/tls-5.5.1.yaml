name: tls
resources:
  tls:index/privateKey:PrivateKey:
    inputProperties:
      algorithm: {type: string}
    properties:
      privateKeyPem: {type: string, secret: true}
functions:
  tls:index/getPublicKey:getPublicKey:
    inputs:
      properties:
        privateKeyPem: {type: string, secret: true}
    outputs:
      properties:
        publicKeyPem: {type: string}
