name: aws
provider:
  inputProperties:
    region: {type: string}
    skipRegionValidation: {type: boolean, default: true}
    maxRetries: {type: integer}
    defaultTags: {$ref: "pulumi.json#/Any"}
resources:
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string, willReplaceOnChanges: true}
      region: {type: string}
      delaySeconds: {type: integer}
      policy: {type: string}
      tags: {type: object, additionalProperties: {type: string}}
    properties:
      url: {type: string}
      name: {type: string}
      delaySeconds: {type: integer}
      tags: {type: object, additionalProperties: {type: string}}
  aws:s3/bucket:Bucket:
    inputProperties:
      bucket: {type: string, willReplaceOnChanges: true}
      bucketPrefix: {type: string, willReplaceOnChanges: true}
    properties:
      arn: {type: string}
      bucket: {type: string}
  aws:s3/bucketObject:BucketObject:
    inputProperties:
      bucket: {type: string, willReplaceOnChanges: true}
      source: {$ref: "pulumi.json#/Asset"}
      tags: {type: object, additionalProperties: {type: string}}
  aws:ssm/parameter:Parameter:
    inputProperties:
      type: {type: string}
      value: {type: string, secret: true}
functions:
  aws:index/getRegion:getRegion:
    outputs:
      properties:
        name: {type: string}
