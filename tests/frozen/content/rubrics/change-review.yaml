name: Change review
version: "1.0"
description: A made-up rubric that says whether a code change is ready to merge.

inputs:
  lines_changed: {type: integer, min: 1}
  lines_tested: {type: integer, min: 0, says: How many of the changed lines a test runs.}
  build: {type: text, choices: [passing, failing]}
  waiver: {type: boolean, default: false, says: A maintainer has accepted the failing build.}
  findings:
    says: What the reviewers found.
    type: list
    default: []
    of:
      type: object
      fields:
        severity: {type: text, choices: [blocker, major, minor]}
        resolved: {type: boolean, default: false}

values:
  still_open:
    says: The severity of each finding that is not resolved.
    rule: "[finding['severity'] for finding in findings if not finding['resolved']]"

parts:
  tests:
    says: The share of the changed lines that a test runs.
    weight: 50
    rule: min(lines_tested / lines_changed, 1)
  review:
    says: Full marks, less what is still open.
    weight: 30
    rule: 1
    boosts:
      open_major: {add: -0.5, when: "'major' in still_open"}
      open_minor: {add: -0.1, when: "'minor' in still_open"}
  size:
    says: Full marks up to 100 lines, and none from 500.
    weight: 20
    rule: clamp((500 - lines_changed) / 400, 0, 1)

caps:
  open_blocker: {says: An open blocker means rework., at: 49, when: "'blocker' in still_open"}
  failing_build: {says: A failing build is not merged., at: 79, when: "build == 'failing'", unless: waiver}

tiers:
  - {value: rework, from: 0, says: Start again.}
  - {value: revise, from: 50, says: Mend what is open.}
  - {value: merge, from: 80, says: Ready.}

outputs:
  score: score
  decision: tier
  held_by: caps
