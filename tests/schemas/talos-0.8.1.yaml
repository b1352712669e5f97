name: talos
attribution: Bridged from a Terraform Provider.
config:
  variables:
    imageFactoryUrl: {type: string}
resources:
  talos:machine/bootstrap:Bootstrap:
    inputProperties:
      node: {type: string}
      clientConfiguration: {$ref: "#/types/talos:machine/ClientConfiguration:ClientConfiguration"}
    requiredInputs: [node]
  talos:machine/secrets:Secrets:
    properties:
      clientConfiguration: {$ref: "#/types/talos:machine/ClientConfiguration:ClientConfiguration"}
      machineSecrets: {$ref: "#/types/talos:machine/MachineSecrets:MachineSecrets"}
    required: [clientConfiguration, machineSecrets]
functions:
  talos:machine/getConfiguration:getConfiguration:
    inputs:
      properties:
        clusterName: {type: string}
        clusterEndpoint: {type: string}
        machineType: {type: string}
        machineSecrets: {$ref: "#/types/talos:machine/MachineSecrets:MachineSecrets"}
    outputs:
      properties:
        clusterName: {type: string}
types:
  talos:machine/Certificate:Certificate:
    type: object
    properties:
      cert: {type: string}
      key: {type: string, secret: true}
    required: [cert, key]
  talos:machine/Certificates:Certificates:
    type: object
    properties:
      etcd: {$ref: "#/types/talos:machine/Certificate:Certificate"}
    required: [etcd]
  talos:machine/ClientConfiguration:ClientConfiguration:
    type: object
    properties:
      caCertificate: {type: string}
      clientCertificate: {type: string}
      clientKey: {type: string, secret: true}
    required: [caCertificate, clientCertificate, clientKey]
  talos:machine/MachineSecrets:MachineSecrets:
    type: object
    properties:
      certs: {$ref: "#/types/talos:machine/Certificates:Certificates"}
    required: [certs]
