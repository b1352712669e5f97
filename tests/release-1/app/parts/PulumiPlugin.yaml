name: parts
runtime: yaml
components:
  Site:
    inputs:
      label: {type: string}
      zoneId: {type: string}
      ttl: {type: integer}
    resources:
      files:
        type: cloud:storage:Bucket
        properties:
          bucketName: ${label}-files
      record:
        type: cloud:dns:Record
        properties:
          zoneId: ${zoneId}
          name: ${label}
          target: cdn.${files.endpoint}
          ttl: ${ttl}
    outputs:
      hostname: ${record.hostname}
