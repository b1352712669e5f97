name: aws
resources:
  aws:dynamodb/table:Table:
    inputProperties:
      billingMode: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string}
      namePrefix: {type: string}
