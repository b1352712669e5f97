resources:
  kubernetes:core/v1:Namespace:
    properties:
      kind: {type: string, const: Namespace}
