name: aws-native
resources:
  aws-native:ec2:Subnet:
    inputProperties:
      vpcId: {type: string}
      cidrBlock: {type: string}
      availabilityZone: {type: string}
      availabilityZoneId: {type: string}
  aws-native:logs:LogGroup:
    inputProperties:
      retentionInDays: {type: integer}
  aws-native:sqs:Queue:
    inputProperties:
      delaySeconds: {type: integer}
