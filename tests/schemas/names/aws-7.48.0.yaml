name: aws
resources:
  aws:kms/alias:Alias:
    inputProperties:
      name: {type: string}
      targetKeyId: {type: string}
  aws:lb/targetGroup:TargetGroup:
    inputProperties:
      name: {type: string}
      namePrefix: {type: string}
  aws:s3/bucket:Bucket:
    inputProperties:
      bucket: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      fifoQueue: {type: boolean}
      name: {type: string}
      region: {type: string}
