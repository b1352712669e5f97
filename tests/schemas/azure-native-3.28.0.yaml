name: azure-native
resources:
  azure-native:compute:VirtualMachine:
    inputProperties:
      resourceGroupName: {type: string}
      osProfile: {$ref: "#/types/azure-native:compute:OSProfile"}
  azure-native:network:PublicIPAddress:
    inputProperties:
      resourceGroupName: {type: string}
      publicIPAllocationMethod: {type: string}
types:
  azure-native:compute:OSProfile:
    type: object
    properties:
      adminUsername: {type: string}
      adminPassword: {type: string} # Not marked secret.
