# Needs Node 20 or newer. The tests read the files that this writes, and need no Node themselves.
.PHONY: zod-expected
zod-expected:
	mkdir -p .tools/zod
	cp tests/notations/zod/recording/* .tools/zod/
	cd .tools/zod && npm install --no-package-lock --no-audit --no-fund --ignore-scripts --legacy-peer-deps
	cd .tools/zod && node schemas.mjs ../../tests/notations/zod && node requests.mjs ../../tests/notations/zod
	cd .tools/zod && node typebox.mjs ../../tests/notations/typebox
