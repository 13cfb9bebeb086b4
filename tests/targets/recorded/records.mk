# The tests read the files that this writes, and need none of the libraries. SDKS="litellm instructor" records some.
.PHONY: sdk-records
sdk-records: .tools/uv/bin/uv
	nice $(PYTHON) -m tests.targets.recorded.record $(SDKS)

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv
