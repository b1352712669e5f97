name: eks
resources:
  eks:index:Cluster:
    isComponent: true
    inputProperties:
      vpcId: {type: string}
      providerCredentialOpts: {type: object, additionalProperties: {type: string}}
