# Serial, since pulint checks projects in parallel itself, and two files of one project are one job.
- id: pulint
  name: pulint
  description: Checks Pulumi YAML projects with the pulint on PATH.
  entry: pulint check
  language: system
  require_serial: true
  # Any YAML file may be a component or a package declaration; pulint skips those that are not.
  files: &affects_a_result '\.ya?ml$|(^|/)(Pulumi(\.[^/]+)?\.json|Main\.json|schema\.json|pulint\.lock|pulint-baseline\.json)$|-v?[0-9]+\.[0-9]+\.[0-9]+[^/]*\.(json|gz)$'
- id: pulint-rust
  name: pulint
  description: The same, built from source on first use, which takes about four minutes on two cores and needs a C compiler.
  entry: pulint check
  language: rust
  require_serial: true
  files: *affects_a_result
