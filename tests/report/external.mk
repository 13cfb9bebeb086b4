.PHONY: test-browser lint-action

# Needs `chromium` on PATH.
test-browser: $(ENV)
	$(BIN)/pip install --quiet --constraint constraints.txt playwright
	$(BIN)/pytest -m browser

.tools/actionlint:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge actionlint

lint-action: .tools/actionlint
	$</bin/actionlint fixtures/ci/github-workflow.yml
