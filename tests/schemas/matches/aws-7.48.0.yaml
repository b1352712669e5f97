name: aws
resources:
  aws:dynamodb/table:Table:
    inputProperties:
      hashKey: {type: string}
      attributes: {type: array, items: {$ref: "#/types/aws:dynamodb/TableAttribute:TableAttribute"}}
      globalSecondaryIndexes: {type: array, items: {$ref: "#/types/aws:dynamodb/TableGlobalSecondaryIndex:TableGlobalSecondaryIndex"}}
  aws:ecs/service:Service:
    inputProperties:
      taskDefinition: {type: string}
      loadBalancers: {type: array, items: {$ref: "#/types/aws:ecs/ServiceLoadBalancer:ServiceLoadBalancer"}}
  aws:ecs/taskDefinition:TaskDefinition:
    inputProperties:
      family: {type: string}
      containerDefinitions: {type: string}
    properties:
      arn: {type: string}
types:
  aws:dynamodb/TableAttribute:TableAttribute:
    type: object
    properties:
      name: {type: string}
      type: {type: string}
  aws:dynamodb/TableGlobalSecondaryIndex:TableGlobalSecondaryIndex:
    type: object
    properties:
      name: {type: string}
      hashKey: {type: string}
      projectionType: {type: string}
  aws:ecs/ServiceLoadBalancer:ServiceLoadBalancer:
    type: object
    properties:
      containerName: {type: string}
      containerPort: {type: integer}
