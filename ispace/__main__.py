"""`python -m ispace`, for where the `ispace` command is not on the path."""

from ispace.cli import main

main()
