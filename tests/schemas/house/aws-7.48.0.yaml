config:
  variables:
    defaultTags: {$ref: "#/types/aws:config/defaultTags:defaultTags"}
provider:
  inputProperties:
    defaultTags: {$ref: "#/types/aws:config/defaultTags:defaultTags"}
resources:
  aws:ec2/securityGroupRule:SecurityGroupRule:
    inputProperties:
      type: {type: string}
      securityGroupId: {type: string}
      protocol: {type: string}
      fromPort: {type: integer}
      toPort: {type: integer}
      cidrBlocks: {type: array, items: {type: string}}
      ipv6CidrBlocks: {type: array, items: {type: string}}
  aws:s3/bucket:Bucket:
    inputProperties:
      tags: {type: object, additionalProperties: {type: string}}
  aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock:
    inputProperties:
      bucket: {type: string}
  aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule:
    inputProperties:
      securityGroupId: {type: string}
      ipProtocol: {type: string}
      fromPort: {type: integer}
      toPort: {type: integer}
      cidrIpv4: {type: string}
      cidrIpv6: {type: string}
types:
  aws:config/defaultTags:defaultTags:
    type: object
    properties:
      tags: {type: object, additionalProperties: {type: string}}
  aws:ec2/SecurityGroupIngress:SecurityGroupIngress:
    properties:
      ipv6CidrBlocks: {type: array, items: {type: string}}
