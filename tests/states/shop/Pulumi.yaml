name: shop
runtime: yaml
packages:
  lib: ./lib
config:
  delay: {type: integer, default: 10}
  token: {type: string, secret: true}
resources:
  west:
    type: pulumi:providers:aws
    properties: {region: us-west-2, skipRegionValidation: true, defaultTags: {tags: {a: b}}}
  main:
    type: aws:sqs:Queue
    properties:
      delaySeconds: ${delay}
      tags: {token: "${token}"}
      policy:
        fn::toJSON: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "sqs:*", Principal: "*", Resource: "${bucket.arn}"}]}
  bucket:
    type: aws:s3:Bucket
    name: main
    properties: {bucket: shop-files}
    options: {protect: true, provider: "${west}"}
  page:
    type: aws:s3:BucketObject
    properties:
      bucket: ${bucket.id}
      source: {fn::stringAsset: hello}
    options: {parent: "${bucket}"}
  file:
    type: aws:s3:BucketObject
    properties:
      bucket: ${bucket.id}
      source: {fn::fileAsset: ./a.txt}
    options: {dependsOn: ["${main}"], retainOnDelete: true, ignoreChanges: [tags]}
  pw:
    type: random:RandomPassword
    properties: {length: 16}
  param:
    type: aws:ssm:Parameter
    properties: {type: SecureString, value: "x-${pw.result}"}
  old:
    type: aws:s3:Bucket
    get: {id: legacy}
  site:
    type: lib:Site
    properties: {prefix: www}
  self:
    type: pulumi:pulumi:StackReference
    properties: {name: organization/shop/dev}
variables:
  zone: {fn::aws:getRegion: {}}
outputs:
  url: ${main.url}
  arn: ${site.arn}
  pw: ${pw.result}
  old: ${old.arn}
  region: ${zone.name}
  b: ${bucket}
