"""What every other part uses: located problems, values, documents, the rule language and phrasing."""
