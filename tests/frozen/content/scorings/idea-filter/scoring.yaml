title: Idea filter
criteria: [useful, cheap]
scale: [0, 3]
high: smollm2-360m-warm
low: smollm2-360m-warm
runs: 3
floor: 3.5
tie_break: {rule: third-judge, judge: smollm2-1.7b, iqr_at_least: 1.5}
prompts:
  high: |
    Argue for this idea for a town library. Score it from 0 (no) to 3 (yes), each time with a very short justification.
    Idea: {{ idea }}
  low: |
    Argue against this idea for a town library. Score it from 0 (no) to 3 (yes), each time with a very short justification.
    Idea: {{ idea }}
  tie_break: |
    Judge this idea for a town library. Score it from 0 (no) to 3 (yes), each time with a very short justification.
    Idea: {{ idea }}
    {% for d in disputed -%}
    {{ d.criterion }}: {{ d.high.score }} ({{ d.high.justification }}) or {{ d.low.score }} ({{ d.low.justification }})?
    {% endfor %}
