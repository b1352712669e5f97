name: command
resources:
  command:local:Command:
    inputProperties:
      create: {type: string}
    properties:
      stdout: {type: string}
