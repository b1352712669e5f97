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
  diff-against:
    description: A git revision. If it is given, what changes since then is written to the job's summary.
    default: ""
  diff-arguments:
    description: More arguments for `pulint diff`, such as `--fail-on replace`, separated by spaces.
    default: ""
  diff-file:
    description: Where to also write that summary, for a comment.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "hash=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* server schemas -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"

    # `actions/cache` would save only after a job that passes, so each cache is saved by a step of its own.
    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/pulint
        key: pulint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - id: build
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      # rustup and cargo obey files in every folder above them, and the action may lie inside the checked repository.
      run: |
        source=$(mktemp -d "$RUNNER_TEMP/pulint-source.XXXXXX")
        cp -R "$GITHUB_ACTION_PATH"/{Cargo.toml,Cargo.lock,README.md,server,schemas} "$source"
        cd "$source"
        cargo install --locked --force --path . --root "$RUNNER_TEMP/pulint"
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/pulint
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: schemas
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/pulint-schemas
        key: pulint-schemas-${{ steps.source.outputs.hash }}-${{ hashFiles('**/pulint.lock', '**/Pulumi.yaml') }}
        restore-keys: pulint-schemas-
    - id: check
      shell: bash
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
        status=0
        "$RUNNER_TEMP/pulint/bin/pulint" "${command[@]}" --format github -- "${paths[@]}" || status=$?
        echo "status=$status" >> "$GITHUB_OUTPUT"
        mkdir -p "$PULINT_CACHE_DIR"
    - id: diff
      if: inputs.diff-against != ''
      shell: bash
      env:
        PULINT_CACHE_DIR: ${{ runner.temp }}/pulint-schemas
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.diff-against }}
        ARGUMENTS: ${{ inputs.diff-arguments }}
        DIFF_FILE: ${{ inputs.diff-file }}
      run: |
        read -ra command <<< "diff --format markdown $ARGUMENTS"
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        file=${DIFF_FILE:-$RUNNER_TEMP/pulint-diff.md}
        status=0
        "$RUNNER_TEMP/pulint/bin/pulint" "${command[@]}" "--against=$AGAINST" -- "${paths[@]}" > "$file" || status=$?
        if [ ! -s "$file" ]; then echo "pulint could not compare the projects. The job's log says why." > "$file"; fi
        cat "$file" >> "$GITHUB_STEP_SUMMARY"
        echo "status=$status" >> "$GITHUB_OUTPUT"
    - if: steps.schemas.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/pulint-schemas
        # A cache is never replaced, so one that may lack a schema must not take the key of a whole one.
        key: ${{ steps.schemas.outputs.cache-primary-key }}${{ steps.check.outputs.status > 1 && '-partial' || '' }}

    - id: verdict
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
        DIFF_STATUS: ${{ steps.diff.outputs.status }}
      run: |
        exit "$((STATUS > DIFF_STATUS ? STATUS : DIFF_STATUS))"
