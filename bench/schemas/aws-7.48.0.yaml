# A stand-in with only what the generated programs use.
name: aws
meta: {moduleFormat: "(.*)(?:/[^/]*)"}
config:
  variables:
    region: {type: string}
provider:
  inputProperties:
    region: {type: string}
resources:
  aws:ec2/subnet:Subnet:
    inputProperties:
      vpcId: {type: string}
      cidrBlock: {type: string}
  aws:ec2/vpc:Vpc:
    inputProperties:
      cidrBlock: {type: string}
  aws:iam/policy:Policy:
    inputProperties:
      policy: {type: string}
  aws:s3/bucket:Bucket:
    inputProperties:
      bucket: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string, willReplaceOnChanges: true}
      delaySeconds: {type: integer}
      tags: {type: object, additionalProperties: {type: string}}
    properties:
      arn: {type: string}
      name: {type: string}
functions:
  aws:sqs/getQueue:getQueue:
    inputs:
      properties:
        name: {type: string}
    outputs:
      properties:
        arn: {type: string}
