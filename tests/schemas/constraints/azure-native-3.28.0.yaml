name: azure-native
resources:
  azure-native:communication:Domain:
    inputProperties:
      resourceGroupName: {type: string}
      emailServiceName: {type: string}
      domainName: {type: string}
      location: {type: string}
      domainManagement: {oneOf: [{type: string}, {$ref: "#/types/azure-native:communication:DomainManagement"}]}
types:
  azure-native:communication:DomainManagement:
    type: string
    enum: [{value: AzureManaged}, {value: CustomerManaged}]
