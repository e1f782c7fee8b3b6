title: Change review conformance
version: "1"
description: Six made-up code changes, for a made-up rubric. The same machinery serves any field.

reference: review-rubric

tolerances:
  score: 1
  held_by: order-insensitive

tests:
  - id: clean
    description: A small, fully tested change, whose one blocker has been resolved.
    input: {lines_changed: 40, lines_tested: 40, build: passing, findings: [{severity: blocker, resolved: true}]}
    expected: {score: 100, decision: merge, held_by: []}

  - id: open-blocker
    description: The same change, with the blocker still open.
    input: {lines_changed: 40, lines_tested: 40, build: passing, findings: [{severity: blocker}]}
    expected: {score: 49, decision: rework, held_by: [open_blocker]}

  - id: failing-build
    description: A good change waits for its build.
    input: {lines_changed: 40, lines_tested: 40, build: failing}
    expected: {score: 79, decision: revise, held_by: [failing_build]}

  - id: waived-build
    description: A waiver lifts the cap, and 30 + 30 + 20 is just enough to merge.
    input: {lines_changed: 100, lines_tested: 60, build: failing, waiver: true}
    expected: {score: 80, decision: merge, held_by: []}

  - id: large-and-half-tested
    description: An open major finding halves the review part, so 25 + 15 + 10.
    input: {lines_changed: 300, lines_tested: 150, build: passing, findings: [{severity: major}]}
    expected: {score: 50, decision: revise, held_by: []}

  - id: minor-findings
    description: Open minor findings cost 3 points, however many there are.
    input: {lines_changed: 40, lines_tested: 40, build: passing, findings: [{severity: minor}, {severity: minor}]}
    expected: {score: 97, decision: merge, held_by: []}
