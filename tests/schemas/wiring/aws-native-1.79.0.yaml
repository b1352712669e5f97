name: aws-native
config:
  variables:
    region: {type: string}
provider:
  inputProperties:
    region: {type: string}
resources:
  aws-native:sqs:Queue:
    inputProperties:
      queueName: {type: string}
