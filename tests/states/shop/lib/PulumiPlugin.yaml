name: lib
runtime: yaml
components:
  Site:
    inputs:
      prefix: {type: string}
    resources:
      bucket:
        type: aws:s3:Bucket
        properties: {bucketPrefix: "${prefix}"}
    outputs:
      arn: ${bucket.arn}
