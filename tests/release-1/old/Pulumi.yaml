name: old
runtime: yaml
outputs:
  stack: ${pulumi.stak}
