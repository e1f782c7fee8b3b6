title: "{{ name }}"
criteria: [useful, cheap]
scale: [0, 3]     # the lowest and the highest score on each criterion
high: optimist    # the judge who argues high, as scores.csv names it
low: sceptic      # the judge who argues low
runs: 3
floor: 3.5        # a candidate is promoted from this composite up
# The scores in scores.csv are made up: replace them with your own.

# composite = median − iqr_penalty × IQR of the run totals
# iqr_penalty: 0.5
# iqr: linear     # or range

# One of two tie-breaks. Its judge's scores go in scores.csv too.
# tie_break: {rule: third-judge, judge: arbiter, iqr_at_least: 1.5}
# tie_break: {rule: spread, judge: arbiter, spread_at_least: 2}

# To have it judged live: remove scores.csv, list the candidates in items.jsonl as
# {"id": "…", "idea": "…"}, say in auditors.yaml how to reach each judge, and give the prompts.
# prompts:
#   high: "Argue for this idea, and score it: {{ idea }}"
#   low: "Argue against this idea, and score it: {{ idea }}"
#   tie_break: "Judge this idea on its merits: {{ idea }}"
