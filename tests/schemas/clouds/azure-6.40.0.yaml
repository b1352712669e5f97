name: azure
resources:
  azure:core/resourceGroup:ResourceGroup:
    inputProperties:
      location: {type: string}
