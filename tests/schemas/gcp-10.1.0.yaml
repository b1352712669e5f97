name: gcp
provider:
  inputProperties:
    credentials: {type: string}
resources:
  gcp:projects/iAMMember:IAMMember:
    inputProperties:
      project: {type: string}
      role: {type: string}
      member: {type: string}
  gcp:storage/bucketObject:BucketObject:
    inputProperties:
      bucket: {type: string}
      content: {type: string, secret: true}
