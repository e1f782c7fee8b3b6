"""The work behind each command, apart from its arguments and printing, which are in `cli`."""
