title: Which small model answers best?
labels_source: A program checks whether each answer contains the reference.
judges: [smollm2-1.7b, smollm2-360m, smollm2-135m]
labels: [correct, wrong]
positive: correct
columns: {system: system}
prompt: |
  Does the answer say the same as the reference? Give a reason of a few words, then the label correct or wrong.

  Question: {{ question }}
  Reference: {{ reference }}
  Answer: {{ answer }}
