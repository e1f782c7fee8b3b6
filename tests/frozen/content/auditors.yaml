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

# Small open models, served on this computer by llama.cpp. Their replies are recorded in the studies'
# runs/ folders, so building needs no server. Changing a model, its instruction, params or limits
# makes those records stale.
smollm2-135m:
  name: SmolLM2 135M
  kind: model
  family: smollm2
  description: HuggingFaceTB/SmolLM2-135M-Instruct, served by llama.cpp on one shared CPU core.
  chat: &local
    base_url: http://127.0.0.1:8135/v1
    model: smollm2-135m
    params: {temperature: 0}
    max_tokens: 600
    max_text_length: 120
    price: 0
    concurrency: 1
    timeout: 900
smollm2-360m:
  name: SmolLM2 360M
  kind: model
  family: smollm2
  description: HuggingFaceTB/SmolLM2-360M-Instruct, served by llama.cpp on one shared CPU core.
  chat: {<<: *local, base_url: "http://127.0.0.1:8136/v1", model: smollm2-360m}
smollm2-1.7b:
  name: SmolLM2 1.7B
  kind: model
  family: smollm2
  description: HuggingFaceTB/SmolLM2-1.7B-Instruct, served by llama.cpp on one shared CPU core.
  chat: {<<: *local, base_url: "http://127.0.0.1:8137/v1", model: smollm2-1.7b}
smollm2-1.7b-strict:
  name: SmolLM2 1.7B (strict)
  kind: model
  family: smollm2
  description: The same 1.7B model under a second prompt, which tells it to look for mistakes.
  chat:
    <<: *local
    base_url: http://127.0.0.1:8137/v1
    model: smollm2-1.7b
    instruction: You are a strict examiner. Many answers are wrong, so look for the mistake before you accept one.
smollm2-360m-warm:
  name: SmolLM2 360M, temperature 0.9
  kind: model
  family: smollm2
  description: The 360M model, sampled so that its runs differ.
  chat:
    <<: *local
    base_url: http://127.0.0.1:8136/v1
    model: smollm2-360m
    params: {temperature: 0.9}
    max_text_length: 60

# Made-up attempts at the triage drill.
demo-clean:
  name: A clean attempt
  description: Made up, to show an attempt that passes.
  demonstration: true
demo-rounding:
  name: An attempt that rounds to even
  description: Made up, to show how a trap is named and explained.
  demonstration: true

review-rubric:
  name: Change review 1.0
  kind: program
  description: A made-up rubric for code review, to show that nothing is tied to one field.
  demonstration: true
  rubric: change-review
