name: schemalint
description: Lint and diff the schemas that language models decode against.
branding:
  icon: check-square
  color: blue

inputs:
  working-directory:
    description: The folder of the project to review.
    default: "."
  against:
    description: The git ref to compare with. The default is the base of the pull request or push.
    default: ""
  targets:
    description: Providers or engines to judge against, separated by commas.
    default: ""
  verify:
    description: Set to true to decode the cases on a local model too. This installs torch.
    default: "false"
  model:
    description: The model for verification.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
  html-file:
    description: Also write an HTML report to this file.
    default: ""
  python-version:
    description: The Python to run schemalint on.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install schemalint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRA: ${{ inputs.verify == 'true' && '[verify]' || '' }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/schemalint"
        "$RUNNER_TEMP/schemalint/bin/pip" install --quiet "$GITHUB_ACTION_PATH$EXTRA"

    # Inputs reach the script as variables, so that none of them is ever read as shell code.
    - name: Review the schemas
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AGAINST: ${{ inputs.against }}
        TARGETS: ${{ inputs.targets }}
        VERIFY: ${{ inputs.verify == 'true' && 'yes' || '' }}
        MODEL: ${{ inputs.model }}
        SARIF: ${{ inputs.sarif-file }}
        HTML: ${{ inputs.html-file }}
      run: |
        "$RUNNER_TEMP/schemalint/bin/schemalint" review --format github --also "markdown=$GITHUB_STEP_SUMMARY" \
          ${AGAINST:+"--against=$AGAINST"} ${TARGETS:+"--target=$TARGETS"} ${VERIFY:+--verify} \
          ${MODEL:+"--model=$MODEL"} ${SARIF:+"--also=sarif=$SARIF"} ${HTML:+"--also=html=$HTML"}
