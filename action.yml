name: pulint
description: Checks Pulumi YAML programs with no cloud credentials. It fails if a provider's schema cannot be had.
inputs:
  paths:
    description: Folders or files to check, one on each line.
    default: .
  arguments:
    description: More arguments for `pulint check`, separated by spaces.
    default: ""
  sarif-file:
    description: Where to also write the findings as SARIF.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "hash=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* server schemas -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: binary
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/pulint
        key: pulint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/pulint"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/pulint-schemas
        key: pulint-schemas-${{ hashFiles('**/pulint.lock', '**/Pulumi.yaml') }}
        restore-keys: pulint-schemas-
    - shell: bash
      env:
        PULINT_CACHE_DIR: ${{ runner.temp }}/pulint-schemas
        PATHS: ${{ inputs.paths }}
        ARGUMENTS: ${{ inputs.arguments }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -ra command <<< "check --require-schemas $ARGUMENTS"
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        if [ -n "$SARIF_FILE" ]; then
          # The run below gives the verdict.
          "$RUNNER_TEMP/pulint/bin/pulint" "${command[@]}" --format sarif -- "${paths[@]}" > "$SARIF_FILE" || true
        fi
        "$RUNNER_TEMP/pulint/bin/pulint" "${command[@]}" --format github -- "${paths[@]}"
