name: talos
attribution: Bridged from a Terraform Provider.
resources:
  talos:machine/secrets:Secrets:
    properties:
      machineSecrets: {$ref: "#/types/talos:machine/MachineSecrets:MachineSecrets"}
types:
  talos:machine/MachineSecrets:MachineSecrets:
    type: object
    properties:
      secrets: {$ref: "#/types/talos:machine/Tokens:Tokens"}
  talos:machine/Tokens:Tokens:
    type: object
    properties:
      bootstrap_token: {type: string, secret: true}
