resources:
  site: {endpoint: site-dev.storage.example.com}
  www: {hostname: www.dev.example.com}
invokes:
  cloud:dns:getZone: {id: zone-1}
