name: app
runtime: yaml
description: A program whose plan has every kind of value.

packages:
  parts: ./parts

config:
  domain: {type: string}
  dbPassword: {type: string, secret: true}
  ttl: {type: integer, default: 300}

variables:
  zone:
    fn::cloud:dns:getZone:
      domainName: ${domain}
  siteZone:
    fn::invoke:
      function: cloud:dns:getZone
      arguments:
        domainName: zone.${site.endpoint}
      return: id
  policy:
    fn::toJSON:
      "say \"hi\"": ${site.endpoint}
      app.example.com/url: https://${site.endpoint}/<index>
      with space: [1, 2.5, true, null, "${zone.id}"]
      nested: {"a[0]": "${db.host}", known: 'back\slash é'}

resources:
  north:
    type: pulumi:providers:cloud
    properties:
      region: north
      apiToken: ${dbPassword}
  site:
    type: cloud:storage:Bucket
    name: pages
    properties:
      bucketName: site-${pulumi.stack}
      tier: Archive
      website: {indexDocument: index.html}
    options:
      protect: true
      provider: ${north}
      ignoreChanges: ['tags["owner"]']
      aliases: [{name: web}]
      customTimeouts: {create: 5m}
  db:
    type: cloud:sql:Database
    properties:
      password: ${dbPassword}
      engineVersion: "15.10"
    options:
      parent: ${site}
      retainOnDelete: true
  shared:
    type: cloud:storage:Bucket
    get: {id: shared-assets}
  base:
    type: pulumi:pulumi:StackReference
    properties:
      name: example-org/base/${pulumi.stack}
  logs:
    type: cloud:storage:Bucket
    properties:
      bucketName: logs-${site.id}
      tags:
        policy: ${policy}
        app.example.com/network: ${base.outputs["network"]["id"]}
        encoded:
          fn::toBase64: at ${site.endpoint}
        hosts:
          fn::join: [",", [first, "${site.endpoint}", "${shared.endpoint}"]]
        literal: $${not.read} beside ${db.host}
    options:
      dependsOn: ["${db}"]
  blog:
    type: parts:Site
    properties:
      label: blog
      zoneId: ${zone.id}
      ttl: ${ttl}

outputs:
  url: https://${blog.hostname}/
  policy: ${policy}
  nestedPolicy:
    fn::toJSON: {inner: "${policy}"}
  siteZone: ${siteZone}
  connection: postgres://app:${dbPassword}@${db.host}
  marked:
    fn::secret: ${site.endpoint}
  firstLabel:
    fn::select: [0, {fn::split: [".", "${site.endpoint}"]}]
  bucket: ${site}
  archive:
    fn::assetArchive:
      index.html:
        fn::stringAsset: Served from ${site.endpoint}
      logo.png:
        fn::remoteAsset: https://example.com/logo.png
