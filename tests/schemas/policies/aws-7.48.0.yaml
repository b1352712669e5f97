name: aws
resources:
  aws:ecs/taskDefinition:TaskDefinition:
    inputProperties:
      containerDefinitions: {type: string}
      family: {type: string}
  aws:iam/policy:Policy:
    inputProperties:
      policy: {oneOf: [{type: string}, {$ref: "#/types/aws:iam/PolicyDocument:PolicyDocument"}]}
  aws:iam/role:Role:
    inputProperties:
      assumeRolePolicy: {type: string}
    properties:
      arn: {type: string}
  aws:kms/key:Key:
    inputProperties:
      policy: {type: string}
  aws:organizations/policy:Policy:
    inputProperties:
      content: {type: string}
      type: {type: string}
  aws:s3/bucket:Bucket:
    properties:
      arn: {type: string}
      bucket: {type: string}
  aws:sns/topic:Topic:
    properties:
      arn: {type: string}
  aws:sqs/queue:Queue:
    inputProperties:
      policy: {type: string}
      redrivePolicy: {type: string}
    properties:
      arn: {type: string}
functions:
  aws:iam/getPolicyDocument:getPolicyDocument:
    inputs:
      properties:
        statements: {type: array, items: {$ref: "#/types/aws:iam/getPolicyDocumentStatement:getPolicyDocumentStatement"}}
    outputs:
      properties:
        json: {type: string}
types:
  aws:iam/PolicyDocument:PolicyDocument:
    type: object
    properties:
      Version: {type: string}
      Statement: {type: array, items: {$ref: "#/types/aws:iam/PolicyStatement:PolicyStatement"}}
  aws:iam/PolicyStatement:PolicyStatement:
    type: object
    properties:
      Effect: {type: string}
      Action: {type: string}
      Resource: {type: string}
    required: [Effect]
  aws:iam/getPolicyDocumentStatement:getPolicyDocumentStatement:
    type: object
    properties:
      effect: {type: string}
      actions: {type: array, items: {type: string}}
      conditions: {type: array, items: {$ref: "#/types/aws:iam/getPolicyDocumentStatementCondition:getPolicyDocumentStatementCondition"}}
      principals: {type: array, items: {$ref: "#/types/aws:iam/getPolicyDocumentStatementPrincipal:getPolicyDocumentStatementPrincipal"}}
  aws:iam/getPolicyDocumentStatementCondition:getPolicyDocumentStatementCondition:
    type: object
    properties:
      test: {type: string}
      variable: {type: string}
      values: {type: array, items: {type: string}}
  aws:iam/getPolicyDocumentStatementPrincipal:getPolicyDocumentStatementPrincipal:
    type: object
    properties:
      type: {type: string}
      identifiers: {type: array, items: {type: string}}
