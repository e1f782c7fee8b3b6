"""The kinds of study, and the proposals that are tested on them. Each kind turns a folder into a result."""
