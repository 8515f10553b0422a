"""Run the command as ``python -m nextword_cli``."""

from nextword_cli.main import main

main(prog_name="nextword")
