"""Run the command line as `python -m schemalint`."""

from schemalint.cli import main

main()
