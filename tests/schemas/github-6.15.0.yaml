name: github
config:
  variables:
    token: {type: string, secret: true}
provider:
  inputProperties:
    owner: {type: string}
resources:
  github:index/repository:Repository: {}
  github:index/repositoryWebhook:RepositoryWebhook:
    inputProperties:
      repository: {type: string}
      events: {type: array, items: {type: string}}
    properties:
      configuration: {$ref: "#/types/github:index/RepositoryWebhookConfiguration:RepositoryWebhookConfiguration"}
functions:
  github:index/getUser:getUser:
    inputs:
      properties:
        username: {type: string}
    outputs:
      properties:
        login: {type: string}
types:
  github:index/RepositoryWebhookConfiguration:RepositoryWebhookConfiguration:
    type: object
    properties:
      secret: {type: string, secret: true}
