name: kubernetes
resources:
  kubernetes:core/v1:ConfigMap:
    inputProperties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
  kubernetes:core/v1:Namespace:
    inputProperties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
  kubernetes:rbac.authorization.k8s.io/v1:ClusterRole:
    inputProperties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
types:
  kubernetes:meta/v1:ObjectMeta:
    type: object
    properties:
      generateName: {type: string}
      name: {type: string}
      namespace: {type: string}
