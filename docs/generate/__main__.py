"""Write the generated pages."""

from docs.generate import PAGES

for file, page in PAGES.items():
    file.write_text(page(), "utf-8")
