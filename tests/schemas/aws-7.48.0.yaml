name: aws
config:
  variables:
    region: {type: string}
    profile: {type: string}
    assumeRoles: {type: array, items: {$ref: "#/types/aws:config/assumeRoles:assumeRoles"}}
provider:
  inputProperties:
    region: {type: string}
    profile: {type: string}
resources:
  aws:cloudwatch/eventRule:EventRule:
    inputProperties:
      eventPattern: {type: string}
  aws:dynamodb/table:Table:
    inputProperties:
      hashKey: {type: string}
      attributes: {type: array, items: {$ref: "#/types/aws:dynamodb/TableAttribute:TableAttribute"}}
  aws:ec2/instance:Instance:
    inputProperties:
      ami: {type: string}
      instanceType: {oneOf: [{type: string}, {$ref: "#/types/aws:ec2/InstanceType:InstanceType"}]}
      tags: {type: object, additionalProperties: {type: string}}
  aws:ec2/securityGroup:SecurityGroup:
    inputProperties:
      ingress: {type: array, items: {$ref: "#/types/aws:ec2/SecurityGroupIngress:SecurityGroupIngress"}}
  aws:ec2/subnet:Subnet:
    inputProperties:
      vpcId: {type: string}
      availabilityZone: {type: string}
    requiredInputs: [vpcId]
    properties:
      vpcId: {type: string}
  aws:ec2/vpc:Vpc:
    inputProperties:
      cidrBlock: {type: string}
      enableDnsSupport: {type: boolean}
    properties:
      cidrBlock: {type: string}
  aws:ecs/service:Service:
    inputProperties:
      desiredCount: {type: integer}
      tags: {type: object, additionalProperties: {type: string}}
    properties:
      name: {type: string}
  aws:s3/bucket:Bucket:
    inputProperties:
      acl: {type: string, deprecationMessage: Grant access with a resource of its own.}
    properties:
      arn: {type: string}
      bucketDomainName: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string}
    properties:
      name: {type: string}
      url: {type: string}
functions:
  aws:ec2/getAmi:getAmi:
    inputs:
      properties:
        mostRecent: {type: boolean}
        owners: {type: array, items: {type: string}}
        filters: {type: array, items: {$ref: "#/types/aws:ec2/getAmiFilter:getAmiFilter"}}
    outputs:
      properties:
        id: {type: string}
  aws:index/getAvailabilityZones:getAvailabilityZones:
    inputs:
      properties:
        state: {type: string}
    outputs:
      properties:
        names: {type: array, items: {type: string}}
  aws:index/getCallerIdentity:getCallerIdentity:
    outputs:
      properties:
        accountId: {type: string}
  aws:sqs/getQueue:getQueue:
    inputs:
      properties:
        name: {type: string}
        region: {type: string}
      required: [name]
    outputs:
      properties:
        url: {type: string}
types:
  aws:config/assumeRoles:assumeRoles:
    type: object
    properties:
      roleArn: {type: string}
  aws:dynamodb/TableAttribute:TableAttribute:
    type: object
    properties:
      name: {type: string}
      type: {type: string}
    required: [name, type]
  aws:ec2/InstanceType:InstanceType:
    type: string
    enum: [{value: t3.micro}, {value: t3.small}]
  aws:ec2/SecurityGroupIngress:SecurityGroupIngress:
    type: object
    properties:
      protocol: {type: string}
      fromPort: {type: integer}
      toPort: {type: integer}
      cidrBlocks: {type: array, items: {type: string}}
    required: [protocol, fromPort, toPort]
  aws:ec2/getAmiFilter:getAmiFilter:
    type: object
    properties:
      name: {type: string}
      values: {type: array, items: {type: string}}
    required: [name, values]
