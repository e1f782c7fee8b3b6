"""The kinds of study, and the proposals that are tried on them. Each turns a folder into a result."""
