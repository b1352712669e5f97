resources:
  site: {id: site-1, endpoint: site.example.com}
  db: {host: {$secret: db.example.com}}
  shared: {endpoint: shared.example.com}
  base: {outputs: {network: {id: network-1}}}
  blog/files: {endpoint: files.example.com}
  blog/record: {hostname: blog.example.com}
invokes:
  cloud:dns:getZone: {id: any-zone}
calls:
  - function: cloud:dns/getZone:getZone
    arguments: {domainName: dev.example.com}
    result: {id: dev-zone}
