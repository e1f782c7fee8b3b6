title: Shelter triage sheets
description: >-
  Four made-up designs for the sheet that a shelter's front desk works from. The drill teaches
  coordinators to score them alike, and to keep to the procedure while they do.
scope_guardrail: >-
  Only the sheets are scored. Nothing here estimates or judges a shelter's demand or capacity,
  anyone's health, or who is eligible. No real person, place or case appears.
baseline: {name: priority set by the reference panel, value: 60}
auditors: [smollm2-1.7b]

# The scores, the dimensions and the key are the figures of the coordinator drill
# herma.coordinator_drill.shelter_triage_beat1.v1.
candidates:
  - id: TRIAGE-CARD-01
    short: verdict card
    title: A card to read in half a minute, with the key figure on top, verdicts in steps, and a rule for missing facts
    actual: 9
    potential: 8
    novelty_scale: 6
    novelty_milli: 640
    S: {S1: 95, S2: 92, S3: 80, S4: 85, S5: 70, S6: 90}
    unknown_fields:
      - "how well a printed copy reads after dark: UNKNOWN (never tried on site)"
    convergence: false
    blend_raw: 80.5
    blend: 81
    gap_vs_baseline: 21
    band: DIVERGE
    rank: 1

  - id: TRIAGE-MEMO-02
    short: prose memo
    title: A memo in long paragraphs that sets no limits and lists no verdicts, so a hurried reader has to interpret it
    actual: 5
    potential: 4
    novelty_scale: 5
    novelty_milli: 420
    S: {S1: 25, S2: 30, S3: 35, S4: 20, S5: 40, S6: 55}
    unknown_fields:
      - "whether the memo by itself gets anyone through a triage: UNKNOWN (nobody has looked)"
    convergence: false
    blend_raw: 46.5
    blend: 47
    gap_vs_baseline: 13
    band: AGREE
    rank: 4

  - id: TRIAGE-CHECK-03
    short: checklist
    title: A checklist of five set trials, each with the verdict to expect, whose file can be checked by its hash with everyday tools
    actual: 6
    potential: 5
    novelty_scale: 5
    novelty_milli: 520
    S: {S1: 70, S2: 85, S3: 95, S4: 70, S5: 95, S6: 80}
    unknown_fields:
      - "how many new volunteers get through it: UNKNOWN (nobody has counted)"
    convergence: false
    blend_raw: 54.5
    blend: 55
    gap_vs_baseline: 5
    band: STRONG_AGREE
    rank: 2

  - id: TRIAGE-CHECK-04
    short: checklist under another heading
    title: A run sheet of five set trials, each with the verdict to expect, and a file hash that everyday tools can check
    actual: 6
    potential: 4
    novelty_scale: 5
    novelty_milli: 520
    S: {S1: 70, S2: 85, S3: 95, S4: 70, S5: 95, S6: 80}
    unknown_fields:
      - "how many new volunteers get through it: UNKNOWN (nobody has counted)"
    duplicate_of: TRIAGE-CHECK-03
    blend_raw: 51
    blend: 51
    gap_vs_baseline: 9
    band: AGREE
    rank: 3

ranking: [TRIAGE-CARD-01, TRIAGE-CHECK-03, TRIAGE-CHECK-04, TRIAGE-MEMO-02]
agreement_tally: {STRONG_AGREE: 1, AGREE: 2, DIVERGE: 1}
self_test:
  checks:
    - name: gap 5 is STRONG_AGREE, and gap 6 is AGREE
    - name: gap 15 is AGREE, and gap 16 is DIVERGE
