title: Two versions and a scorer (made up)
judges: [v1, v2, scorer]
positive: pass
threshold: {scorer: 0.5}
compare:
  - {before: v1, after: v2}
