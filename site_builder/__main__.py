"""`python -m site_builder`, which is the same as the `judgeboard` command."""

from site_builder.cli import main

if __name__ == "__main__":
    main(prog_name="judgeboard")
