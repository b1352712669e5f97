name: kubernetes
resources:
  kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinitionSpec"}
  kubernetes:apiextensions.k8s.io/v1beta1:CustomResourceDefinition:
    inputProperties:
      spec: {$ref: "pulumi.json#/Any"}
  kubernetes:apps/v1:Deployment:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:apps/v1:DeploymentSpec"}
  kubernetes:core/v1:ConfigMap:
    inputProperties:
      data: {type: object, additionalProperties: {type: string}}
  kubernetes:core/v1:Namespace: {}
  kubernetes:core/v1:Service:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:core/v1:ServiceSpec"}
    properties:
      status: {$ref: "#/types/kubernetes:core/v1:ServiceStatus"}
  kubernetes:helm.sh/v3:Chart:
    isOverlay: true
    isComponent: true
    inputProperties:
      chart: {type: string}
  kubernetes:helm.sh/v3:Release:
    inputProperties:
      chart: {type: string}
      values: {type: object, additionalProperties: {$ref: "pulumi.json#/Any"}}
  kubernetes:networking.k8s.io/v1:Ingress:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:networking.k8s.io/v1:IngressSpec"}
  kubernetes:policy/v1:PodDisruptionBudget: {}
  kubernetes:policy/v1beta1:PodDisruptionBudget: {}
types:
  kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinitionSpec:
    type: object
    properties:
      group: {type: string}
      scope: {type: string}
      names: {type: object, additionalProperties: {type: string}}
      versions:
        type: array
        items: {$ref: "#/types/kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinitionVersion"}
  kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinitionVersion:
    type: object
    properties:
      name: {type: string}
      served: {type: boolean}
      storage: {type: boolean}
      schema: {$ref: "#/types/kubernetes:apiextensions.k8s.io/v1:CustomResourceValidation"}
  kubernetes:apiextensions.k8s.io/v1:CustomResourceValidation:
    type: object
    properties:
      openAPIV3Schema: {$ref: "#/types/kubernetes:apiextensions.k8s.io/v1:JSONSchemaProps"}
  kubernetes:apiextensions.k8s.io/v1:JSONSchemaProps:
    type: object
    properties:
      type: {type: string}
      x_kubernetes_preserve_unknown_fields: {type: boolean}
  kubernetes:apps/v1:DeploymentSpec:
    type: object
    properties:
      selector: {$ref: "#/types/kubernetes:meta/v1:LabelSelector"}
      template: {$ref: "#/types/kubernetes:core/v1:PodTemplateSpec"}
    required: [selector, template]
  kubernetes:core/v1:LoadBalancerIngress:
    type: object
    properties:
      ip: {type: string}
  kubernetes:core/v1:LoadBalancerStatus:
    type: object
    properties:
      ingress: {type: array, items: {$ref: "#/types/kubernetes:core/v1:LoadBalancerIngress"}}
  kubernetes:core/v1:PodSpec:
    type: object
    properties:
      containers: {type: array, items: {$ref: "#/types/kubernetes:core/v1:Container"}}
    required: [containers]
  kubernetes:core/v1:PodTemplateSpec:
    type: object
    properties:
      spec: {$ref: "#/types/kubernetes:core/v1:PodSpec"}
  kubernetes:core/v1:ServicePort:
    type: object
    properties:
      name: {type: string}
      port: {type: integer}
      targetPort: {oneOf: [{type: integer}, {type: string}]}
    required: [port]
  kubernetes:core/v1:ServiceSpec:
    type: object
    properties:
      ports: {type: array, items: {$ref: "#/types/kubernetes:core/v1:ServicePort"}}
  kubernetes:core/v1:ServiceStatus:
    type: object
    properties:
      loadBalancer: {$ref: "#/types/kubernetes:core/v1:LoadBalancerStatus"}
  kubernetes:meta/v1:LabelSelector:
    type: object
    properties:
      matchLabels: {type: object, additionalProperties: {type: string}}
  kubernetes:networking.k8s.io/v1:IngressSpec:
    type: object
    properties:
      tls: {type: array, items: {$ref: "#/types/kubernetes:networking.k8s.io/v1:IngressTLS"}}
  kubernetes:networking.k8s.io/v1:IngressTLS:
    type: object
    properties:
      secretName: {type: string}
