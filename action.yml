name: qprover
description: Proves bounds on the probabilities and expected costs of a C program or a model, and keeps the reports

inputs:
  args:
    description: The files and options for qprover. Quotes group words, and nothing is expanded
    required: true
  package:
    description: What pip is to install. By default, the wheel of the release whose tag follows the `@` in `uses`
    default: ""
  artifact:
    description: The name under which the reports are kept. Each job of a matrix needs its own
    default: qprover
  code-scanning:
    description: "Whether to annotate the source. `true` needs the permission `security-events: write`"
    default: "false"

outputs:
  reports:
    description: The folder that holds qprover.xml, qprover.sarif and qprover.html
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - id: release
      name: Download the wheel
      if: inputs.package == ''
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
      run: |
        folder=$(mktemp --directory --tmpdir="$RUNNER_TEMP")
        gh release download "${TAG:?name a release in uses, or give a package}" --repo "$REPOSITORY" \
          --pattern 'qprover-*.whl' --dir "$folder"
        echo "wheel=$(echo "$folder"/*.whl)" >> "$GITHUB_OUTPUT"
    - id: install
      name: Install qprover
      shell: bash
      env:
        PACKAGE: ${{ inputs.package || steps.release.outputs.wheel }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        folder=$(mktemp --directory --tmpdir="$RUNNER_TEMP")
        "$PYTHON" -m venv "$folder"
        "$folder/bin/pip" install --disable-pip-version-check -- "$PACKAGE"
        echo "command=$folder/bin/qprover" >> "$GITHUB_OUTPUT"
    - id: check
      name: Run qprover
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        QPROVER: ${{ steps.install.outputs.command }}
      # xargs splits the words as a shell would, but runs nothing that they hold.
      run: |
        words=$(mktemp --tmpdir="$RUNNER_TEMP")
        xargs printf '%s\0' <<< "$ARGS" > "$words"
        mapfile -d '' args < "$words"
        reports=$(mktemp --directory --tmpdir="$RUNNER_TEMP")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        "$QPROVER" --junit "$reports/qprover.xml" --sarif "$reports/qprover.sarif" --report "$reports/qprover.html" "${args[@]}"
    - name: Keep the reports
      if: ${{ !cancelled() && steps.check.outputs.reports != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.reports }}
    - name: Annotate the source
      if: ${{ !cancelled() && steps.check.outputs.reports != '' && inputs.code-scanning == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.reports }}/qprover.sarif
