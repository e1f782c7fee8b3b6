title: Three-vendor baseline
date: 2026-04-21
labels_source: The waggle-os project's own labels (marolinik/waggle-os at b48b9ba, MIT)
judges: [claude-opus-4-7, gpt-5.4, gemini-3.1-pro]
labels: [correct, incorrect]
level: nominal
tie_break: first-in-list
acceptance:
  - says: Every judge's reply can be parsed
    that: parse_rate == 1
  - says: The match with the truth is measured
    that: known(match)
  - says: Fleiss' kappa rests on ten items or more
    that: known(fleiss) and items >= 10
  - says: The run costs $5 at most
    that: cost_usd <= 5
