# `make test-ollama` runs `verify --endpoint` against a real Ollama, on loopback. It needs micromamba.
OLLAMA := .tools/ollama/bin/ollama
OLLAMA_PORT ?= 11535

.PHONY: test-ollama

$(OLLAMA):
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/ollama --channel conda-forge 'ollama=*=cpu*'

test-ollama: $(ENV) $(OLLAMA)
	@set -e; \
	home=$$(mktemp -d); \
	export OLLAMA_HOST=127.0.0.1:$(OLLAMA_PORT) OLLAMA_NO_CLOUD=1; \
	HOME=$$home $(OLLAMA) serve > .tools/ollama.log 2>&1 & server=$$!; \
	trap 'kill $$server; wait $$server || true; rm -rf $$home' EXIT; \
	for attempt in $$(seq 60); do grep -q 'Listening on' .tools/ollama.log && break; sleep 1; kill -0 $$server; done; \
	TEST_OLLAMA=$(CURDIR)/$(OLLAMA) $(BIN)/pytest tests/verify/test_ollama.py
