name: azure-native
resources:
  azure-native:network:Subnet:
    inputProperties:
      resourceGroupName: {type: string}
      virtualNetworkName: {type: string}
      addressPrefix: {type: string}
  azure-native:network:VirtualNetwork:
    inputProperties:
      resourceGroupName: {type: string}
      addressSpace: {$ref: "#/types/azure-native:network:AddressSpace"}
      subnets: {type: array, items: {$ref: "#/types/azure-native:network:Subnet"}}
    properties:
      name: {type: string}
  azure-native:resources:ResourceGroup:
    inputProperties:
      location: {type: string}
    properties:
      name: {type: string}
  azure-native:sql:FirewallRule:
    inputProperties:
      resourceGroupName: {type: string}
      serverName: {type: string}
      startIpAddress: {type: string}
      endIpAddress: {type: string}
  azure-native:storage:StorageAccount:
    inputProperties:
      resourceGroupName: {type: string}
      kind: {type: string}
      sku: {$ref: "#/types/azure-native:storage:Sku"}
types:
  azure-native:network:AddressSpace:
    type: object
    properties:
      addressPrefixes: {type: array, items: {type: string}}
  azure-native:network:Subnet:
    type: object
    properties:
      name: {type: string}
      addressPrefix: {type: string}
  azure-native:storage:Sku:
    type: object
    properties:
      name: {type: string}
