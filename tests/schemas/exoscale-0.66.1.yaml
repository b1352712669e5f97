name: exoscale
resources:
  exoscale:index/sksCluster:SksCluster:
    inputProperties:
      zone: {type: string}
      version: {type: string}
  exoscale:index/sksNodepool:SksNodepool:
    inputProperties:
      clusterId: {type: string}
      zone: {type: string}
      instanceType: {type: string}
      size: {type: integer}
      diskSize: {type: integer}
