name: network
runtime: yaml

config:
  subnetRange:
    type: string

resources:
  main:
    type: sky:net:Network
    properties:
      range: 10.0.0.0/16
  private:
    type: sky:net:Subnet
    properties:
      networkId: ${main.id}
      range: ${subnetRange}

outputs:
  subnetId: ${private.id}
