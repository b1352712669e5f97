name: azure-native
resources:
  azure-native:network:RouteTable:
    inputProperties:
      resourceGroupName: {type: string}
      routeTableName: {type: string}
  azure-native:resources:ResourceGroup:
    inputProperties:
      resourceGroupName: {type: string}
    properties:
      name: {type: string}
