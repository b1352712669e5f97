name: awsx
resources:
  awsx:ec2:Vpc:
    isComponent: true
    inputProperties:
      natGateways: {$ref: "#/types/awsx:ec2:NatGatewayConfiguration"}
    properties:
      vpcId: {type: string}
      vpc: {$ref: "/aws/v7.48.0/schema.json#/resources/aws:ec2%2fvpc:Vpc"}
types:
  awsx:ec2:NatGatewayConfiguration:
    type: object
    properties:
      strategy: {$ref: "#/types/awsx:ec2:NatGatewayStrategy"}
    required: [strategy]
  awsx:ec2:NatGatewayStrategy:
    type: string
    enum: [{value: None}, {value: Single}, {value: OnePerAz}]
