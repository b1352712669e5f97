name: aws
resources:
  aws:dynamodb/table:Table:
    inputProperties:
      billingMode: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      name: {type: string}
      namePrefix: {type: string}
      delaySeconds: {type: integer}
  aws:lb/loadBalancer:LoadBalancer:
    inputProperties:
      name: {type: string}
      subnets: {type: array, items: {type: string}}
  aws:rds/proxyTarget:ProxyTarget:
    inputProperties:
      dbProxyName: {type: string}
      targetGroupName: {type: string}
      dbClusterIdentifier: {type: string}
      dbInstanceIdentifier: {type: string}
types:
  aws:ec2/SecurityGroupIngress:SecurityGroupIngress:
    type: object
    properties:
      protocol: {type: string}
      fromPort: {type: integer}
      toPort: {type: integer}
      cidrBlocks: {type: array, items: {type: string}}
