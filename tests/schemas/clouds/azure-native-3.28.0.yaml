name: azure-native
resources:
  azure-native:network:SecurityRule:
    inputProperties:
      resourceGroupName: {type: string}
      networkSecurityGroupName: {type: string}
      access: {type: string}
      direction: {type: string}
      protocol: {type: string}
      priority: {type: integer}
      sourceAddressPrefix: {type: string}
      destinationPortRange: {type: string}
  azure-native:resources:ResourceGroup:
    inputProperties:
      location: {type: string}
