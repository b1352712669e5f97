name: digitalocean
resources:
  digitalocean:index/firewall:Firewall:
    inputProperties:
      dropletIds: {type: array, items: {type: integer}}
      tags: {type: array, items: {type: string}}
    properties:
      dropletIds: {type: array, items: {type: integer}}
      tags: {type: array, items: {type: string}}
