name: aws
resources:
  aws:cloudwatch/eventRule:EventRule:
    inputProperties:
      scheduleExpression: {type: string}
  aws:dynamodb/table:Table:
    inputProperties:
      billingMode: {type: string}
      readCapacity: {type: integer}
      writeCapacity: {type: integer}
  aws:ec2/subnet:Subnet:
    inputProperties:
      cidrBlock: {type: string}
  aws:ecs/taskDefinition:TaskDefinition:
    inputProperties:
      family: {type: string}
      containerDefinitions: {type: string}
      requiresCompatibilities: {type: array, items: {type: string}}
      networkMode: {type: string}
      cpu: {type: string}
      memory: {type: string}
  aws:lambda/function:Function:
    inputProperties:
      role: {type: string}
      runtime: {type: string}
      handler: {type: string}
      s3Bucket: {type: string}
      s3Key: {type: string}
      timeout: {type: integer}
  aws:rds/instance:Instance:
    inputProperties:
      engine: {type: string}
      instanceClass: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      fifoQueue: {type: boolean}
      contentBasedDeduplication: {type: boolean}
