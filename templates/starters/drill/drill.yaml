# A calibration drill. The three candidates are made up: put your own in their place.
# Hand out the sheet with `judgeboard export DRILL --worksheet -o worksheet.html`,
# and save what comes back as attempts/<rater>.csv beside this file.
title: "{{ name }}"
description: Three drafts of the page that tells a new colleague how to report an outage.
scope_guardrail: Only the drafts are scored, not their authors.

# Every blend is held against this one figure, from 0 to 100.
baseline: {name: the page in use today, value: 55}

# Settings, with their defaults:
# weights: {actual: 4.5, potential: 3.5, novelty: 2}   # they add up to 10
# band_edges: {strong_agree: 5, agree: 15}             # the largest gap of each band
# pass_within: 5        # how far a rater's blend may be from the key's
# anonymous: false      # true gives raters stand-in names
# publish: evidence     # figures keeps the candidates and the key off the site
# auditors: []          # live auditors from auditors.yaml, for `judgeboard run`

candidates:
  - id: steps
    title: Numbered steps
    # Raters see the content, and near-duplicates are found from it.
    content: >-
      Check the status page. If the outage is not listed, open a ticket, say what you saw and when,
      and then tell the person on call. Do not restart anything before they answer.
    actual: 7             # each of the three scores runs from 0 to 10
    potential: 6
    novelty_scale: 4
    novelty_milli: 400    # 0 to 1000; it only breaks ties
    unknown_fields: [how long a report takes]
    # The answer key is optional. The build recomputes it, and `judgeboard check` fails if it differs.
    blend: 61             # 60.5, and a half goes up
    band: AGREE
    rank: 1

  - id: assistant
    title: A chat assistant
    content: Describe your trouble to the assistant, which is said to file the report for you.
    actual: 3
    potential: 7
    novelty_scale: 9
    novelty_milli: 900
    verified: false       # so its novelty counts as actual + 3 at most
    blend: 50
    band: STRONG_AGREE
    rank: 3

  - id: steps-bold
    title: Steps under a bold heading
    content: >-
      Outage? Check the status page. If the outage is not listed, open a ticket, say what you saw and when,
      and then tell the person on call. Do not restart anything before they answer.
    actual: 7
    potential: 5
    novelty_scale: 4
    novelty_milli: 380
    unknown_fields: [how long a report takes]
    convergence: true
    blend: 57
    band: STRONG_AGREE
    rank: 2
