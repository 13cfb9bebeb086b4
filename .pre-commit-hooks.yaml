- id: schemalint
  name: schemalint
  description: Lint the schemas that language models decode against.
  entry: schemalint check --hook
  language: python
  files: (?i)\.(py|ipynb|jsonc?|ya?ml|[cm]?[jt]s|[jt]sx)$
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: schemalint-diff
  name: schemalint diff
  description: Fail on a breaking schema change that no released contract covers.
  entry: schemalint diff --hook --staged
  language: python
  # Deleted files are never passed to a hook, and a deleted schema is a break.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
