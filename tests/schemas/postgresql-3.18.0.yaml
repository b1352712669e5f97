name: postgresql
resources:
  postgresql:index/role:Role:
    inputProperties:
      password: {type: string, secret: true}
