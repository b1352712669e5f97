name: website
runtime: yaml
description: A program with nothing wrong.

config:
  domain:
    type: string

variables:
  zone:
    fn::cloud:dns:getZone:
      domainName: ${domain}

resources:
  site:
    type: cloud:storage:Bucket
    properties:
      bucketName: site-${pulumi.stack}
      website:
        indexDocument: index.html
    options:
      protect: true
  www:
    type: cloud:dns:Record
    properties:
      zoneId: ${zone.id}
      name: www
      target: ${site.endpoint}
      ttl: 300

outputs:
  url: https://${www.hostname}/
