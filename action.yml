name: refcheck
description: Checks that the references in a bibliography are real, and annotates those that are not.
branding:
  icon: book-open
  color: blue
inputs:
  files:
    description: Files or directories to check, one on each line. A document stands for what it cites.
    default: .
  args:
    description: More options, separated by spaces, as in "--offline --fail-on fabricated".
    default: ""
  mailto:
    description: A contact address, with which Crossref answers faster.
    default: ""
  openalex-api-key:
    description: A free OpenAlex key. Runners share addresses, and so OpenAlex's budget for callers without one.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/refcheck"
        "$RUNNER_TEMP/refcheck/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - shell: bash
      env:
        FILES: ${{ inputs.files }}
        ARGS: ${{ inputs.args }}
        REFCHECK_MAILTO: ${{ inputs.mailto }}
        OPENALEX_API_KEY: ${{ inputs.openalex-api-key }}
      run: |
        files=()
        while IFS= read -r file; do [ -z "$file" ] || files+=("$file"); done <<< "$FILES"
        read -ra args <<< "$ARGS"
        "$RUNNER_TEMP/refcheck/bin/refcheck" check --format github --summary "$GITHUB_STEP_SUMMARY" "${args[@]}" -- "${files[@]}"
