# Who the auditors are. A key is the name that the studies' data uses.

# Entrants of the conformance suite, which the build runs itself.
helader-1.6:
  name: HELADER-IA 1.6
  kind: program
  family: helader
  description: The published rubric, written as a rubric file.
  rubric: helader-ia-1.6
helader-1.3:
  name: HELADER-IA 1.3
  kind: program
  family: helader
  description: The earlier version, without the certificate, the premium lift, the gate and the industrial-base cap.
  rubric: helader-ia-1.3
careless-reading:
  name: A careless reading
  kind: program
  family: helader
  description: A rubric with mistakes made on purpose, to show what a failing entry looks like.
  demonstration: true
  rubric: helader-ia-careless

# The judges of the ten-item baseline. Their votes come from a table, so nothing here can reach them.
claude-opus-4-7: {kind: model, family: anthropic}
gpt-5.4: {kind: model, family: openai}
gemini-3.1-pro: {kind: model, family: google}
