name: kubernetes
resources:
  kubernetes:core/v1:Service:
    properties:
      spec: {$ref: "#/types/kubernetes:core/v1:ServiceSpec"}
types:
  kubernetes:core/v1:Container:
    type: object
    properties:
      args: {type: array, items: {type: string}}
