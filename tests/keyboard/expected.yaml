name: office
runtime: yaml

resources:
  network:
    type: sky:net:Network
    properties:
      range: 10.0.0.0/16
  wall:
    type: sky:net:Firewall
    properties:
      networkId: ${network.id}
      rules:
        - port: 22
          protocol: tcp
        - port: 53
          protocol: udp
variables:
  zone:
    fn::sky:getZone:
      region: north
outputs:
  place: ${zone.name}
