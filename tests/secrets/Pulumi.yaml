name: demo
runtime: yaml
packages:
  parts: ./plugin
config:
  login:
    type: string
    secret: true
variables:
  host: db.example.com
  marked:
    fn::secret: Zq7hunterXK9
  joined:
    fn::join: [":", ["${marked}", "${login}", "${hots}"]]
  # password: Zq7hunterXK9
  script: |
    host: ${host}
    password: Zq7hunterXK9
  policy:
    fn::toJSON:
      password: "Zq7hunterXK9"
resources:
  site:
    type: cloud:storage:Bucket
    password: Zq7hunterXK9
    properties:
      bucket_name: ${joined}
      tags:
        password: Zq7hunterXK9
        script: ${script}
        size: 1.30
  part:
    type: parts:Part
    properties:
      password: 'Zq7hunterXK9'
Outputs:
  policy: ${policy}
  marked: ${marked.size}
  all:
    - password: Zq7hunterXK9
      other: ${site.endpont}
