# A conformance suite: fixed cases, each with an input and what a right answer holds.
title: "{{ name }}"
version: "1"            # Raise it when you change a case. Answers to another version become stale.
description: Three essays, and the marks that they must get.
standard: Essay marking v1   # A full pass may say "Tested against Essay marking v1 conformance suite".

# Entrants are the files answers/<auditor>.jsonl beside this one, with lines such as
#   {"id": "strong", "output": {"score": 100, "grade": "distinction", "caps": []}}
# and the auditors from auditors.yaml that you list here. The reference must pass every case. If it is
# a rubric (`judgeboard new rubric NAME` fits these cases), the build also tests the suite itself.
# reference: my-rubric
# auditors: [my-model]

# A field that is not named here must be exact.
tolerances:
  score: 2
  caps: order-insensitive

# Only the fields under `expected` are checked. `score_range` checks `score`, ends included.
tests:
  - id: strong
    description: A well-made case with many sources.
    input: {argument: 4, sources: 5}
    expected: {score: 100, grade: distinction, caps: []}

  - id: middling
    description: A fair case with one source just passes.
    input: {argument: 2, sources: 1}
    expected: {score: 50, grade: pass, caps: []}

  - id: copied
    description: A copied essay fails, however good it is.
    input: {argument: 4, sources: 5, copied: true}
    expected: {score_range: [0, 49], grade: fail, caps: [copied_text]}
