title: Can small models grade short answers?
labels_source: Model-labelled. Each answer was made up to have its label.
judges: [smollm2-1.7b, smollm2-1.7b-strict, smollm2-360m, smollm2-135m]
labels: [correct, partial, wrong, no_answer]
tie_break: first-in-list
prompt: |
  Grade a student's answer against the reference. Give a short reason, then a label:
  correct: it says the same as the reference.
  partial: it gives only a part of the reference.
  wrong: it says something else.
  no_answer: the student declines or does not know.

  Question: {{ question }}
  Reference: {{ reference }}
  Student's answer: {{ answer }}
