name: digitalocean
resources:
  digitalocean:index/droplet:Droplet:
    inputProperties:
      image: {type: string}
      size: {type: string}
  digitalocean:index/reservedIpAssignment:ReservedIpAssignment:
    inputProperties:
      ipAddress: {type: string}
      dropletId: {type: integer}
