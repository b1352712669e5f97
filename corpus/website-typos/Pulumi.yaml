name: website-typos
runtime: yaml
description: The website, with the slips that people make.

config:
  domain:
    type: string

variables:
  zone:
    fn::cloud:dns:getZone:
      domain_name: ${domain}

resources:
  site:
    type: cloud:storage:Bucket
    properties:
      bucketName: site-${pulumi.stack}
      tier: standard
  www:
    type: cloud:dns:Record
    properties:
      zoneId: ${zone.id}
      name: www
      target: ${site.endpiont}
  comments:
    type: cloud:sql:Database
    properties:
      engineVersion: 15.10
      password: not-a-real-password

outputs:
  url: https://${www.hostname}/
