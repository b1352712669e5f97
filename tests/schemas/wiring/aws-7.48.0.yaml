name: aws
resources:
  aws:s3/filesFileSystem:FilesFileSystem:
    inputProperties:
      bucket: {type: string}
      roleArn: {type: string}
  aws:ec2/securityGroup:SecurityGroup:
    inputProperties:
      vpcId: {type: string}
  aws:ec2/subnet:Subnet:
    inputProperties:
      cidrBlock: {type: string}
  aws:ec2/vpc:Vpc:
    properties:
      arn: {type: string}
  aws:ec2/vpcIpv4CidrBlockAssociation:VpcIpv4CidrBlockAssociation:
    inputProperties:
      vpcId: {type: string}
      cidrBlock: {type: string}
  aws:iam/role:Role:
    inputProperties:
      assumeRolePolicy: {type: string}
    properties:
      arn: {type: string}
      name: {type: string}
  aws:iam/rolePolicyAttachment:RolePolicyAttachment:
    inputProperties:
      role: {type: string}
      policyArn: {type: string}
  aws:lambda/eventSourceMapping:EventSourceMapping:
    inputProperties:
      functionName: {type: string}
      eventSourceArn: {type: string}
  aws:lambda/function:Function:
    inputProperties:
      role: {type: string}
      runtime: {type: string}
      handler: {type: string}
      s3Bucket: {type: string}
      s3Key: {type: string}
  aws:rds/subnetGroup:SubnetGroup:
    inputProperties:
      subnetIds: {type: array, items: {type: string}}
      tags: {type: object, additionalProperties: {type: string}}
  aws:sqs/queue:Queue:
    properties:
      arn: {type: string}
