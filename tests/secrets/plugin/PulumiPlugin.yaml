name: parts
runtime: yaml
components:
  Part:
    inputs:
      password: {type: string}
    resources:
      record:
        type: cloud:dns:Record
        properties:
          ttl: ${password}
    outputs:
      text:
        fn::toBase64: ${password}
