# A panel of judges who label the same items. Only the title is needed.
# The votes in votes.csv are made up: replace them with yours, as any table.
title: "{{ name }}"

# The panel, in the order that breaks ties. Without this, everyone in the table but the truth.
# judges: [judge-a, judge-b, judge-c]

# The labels that may occur. Any other is then an error, which catches typing slips.
labels: [pass, fail]

# escalate sends a tie to a person. Also: first-in-list, or {rule: extra-judge, judge: NAME}.
tie_break: escalate

# What `judgeboard check` holds the panel to.
acceptance:
  - says: Nearly every vote is usable
    that: parse_rate >= 0.95
  # - says: The panel agrees substantially, even at the low end of the interval
  #   that: fleiss_low >= 0.6

# To ask judges live, list them in auditors.yaml and under `judges`, put the items in items.jsonl,
# remove votes.csv, and write a prompt over the items' fields:
# prompt: |
#   Question: {{ question }}
#   Answer: {{ answer }}
#   Does the answer pass?
