# A rubric scores one JSON object. This one marks a short essay; change it to suit what you judge.
# Try it:  echo '{"argument": 3, "sources": 2}' | judgeboard audit THIS_FILE --explain
name: "{{ name }}"
version: "1.0"
description: Marks a short essay out of 100.

# The fields that the rules read. One without a default must be given.
inputs:
  argument: {type: integer, min: 0, max: 4, says: How well the case is made.}
  sources: {type: integer, min: 0, default: 0, says: The number of sources cited.}
  copied: {type: boolean, default: false}

# A part earns a share of its weight, from 0 to 1: its rule, plus each boost that holds.
parts:
  argument:
    weight: 70
    rule: argument / 4
  research:
    weight: 30
    boosts:
      a_source: {add: 0.5, when: sources >= 1}
      many_sources: {add: 0.5, when: sources >= 4}

# A cap holds the rounded score down. Give it `unless:` if something can lift it.
caps:
  copied_text: {says: A copied essay fails., at: 49, when: copied}

tiers:
  - {value: fail, from: 0}
  - {value: pass, from: 50}
  - {value: distinction, from: 85}

# What an audit prints, under names of your choice.
outputs:
  score: score
  grade: tier
  caps: caps
