name: kubernetes
resources:
  kubernetes:autoscaling/v2:HorizontalPodAutoscaler:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:autoscaling/v2:HorizontalPodAutoscalerSpec"}
types:
  kubernetes:autoscaling/v2:HorizontalPodAutoscalerSpec:
    type: object
    properties:
      scaleTargetRef: {$ref: "pulumi.json#/Any"}
      minReplicas: {type: integer}
      maxReplicas: {type: integer}
