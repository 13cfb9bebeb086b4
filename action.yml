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
  rules:
    description: A folder of your own rules, from the working directory. They run as code.
    default: ""
  rule-packages:
    description: Packages of your own rules, one to a line, each as pip takes it.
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
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install schemalint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRA: ${{ inputs.verify == 'true' && '[verify]' || '' }}
        PACKAGES: ${{ inputs.rule-packages }}
      run: |
        packages=()
        while read -r line; do [ -z "$line" ] || packages+=("$line"); done <<< "$PACKAGES"
        # The job's own environment is left alone, so Python must be shown where its library is.
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        [ "$RUNNER_OS" = Windows ] && scripts=Scripts || scripts=bin
        "$PYTHON" -I -m venv "$RUNNER_TEMP/schemalint"
        "$RUNNER_TEMP/schemalint/$scripts/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH$EXTRA" "${packages[@]}"

    # No branch holds that commit any more, so the checkout lacks it. If it cannot be had, the review says so.
    - name: Fetch the commit that a forced push replaced
      if: github.event.forced
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BEFORE: ${{ github.event.before }}
      run: git fetch --quiet origin "$BEFORE" || true

    # Inputs reach the script as variables, so that none of them is ever read as shell code.
    - name: Review the schemas
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONUTF8: "1"
        AGAINST: ${{ inputs.against }}
        TARGETS: ${{ inputs.targets }}
        RULES: ${{ inputs.rules }}
        VERIFY: ${{ inputs.verify == 'true' && 'yes' || '' }}
        MODEL: ${{ inputs.model }}
        SARIF: ${{ inputs.sarif-file }}
        HTML: ${{ inputs.html-file }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        [ "$RUNNER_OS" = Windows ] && scripts=Scripts || scripts=bin
        "$RUNNER_TEMP/schemalint/$scripts/schemalint" review --format github --also "markdown=$GITHUB_STEP_SUMMARY" \
          ${AGAINST:+"--against=$AGAINST"} ${TARGETS:+"--target=$TARGETS"} ${RULES:+"--rules=$RULES"} \
          ${VERIFY:+--verify} ${MODEL:+"--model=$MODEL"} ${SARIF:+"--also=sarif=$SARIF"} ${HTML:+"--also=html=$HTML"}
