name: legacy
runtime: yaml
description: Its faults are in the baseline, or switched off.
output: {}
variables:
  limits: {cpu: 2}
resources:
  site:
    type: cloud:storage:Bucket
    properties:
      bucket_name: limits are ${limits}
      tier: Cold
      tags: {size: 3}
  db:
    type: cloud:sql:Database
    properties:
      password: not-a-real-password
      engineVersion: 15.10
outputs:
  twice: ${site.endpiont} ${site.endpiont}
  a.quoted key:
    - ${pulumi.stak}
