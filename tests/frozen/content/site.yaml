format: 1
title: Judgeboard example
description: >-
  Studies of each kind, and proposals tried on their recorded judgments. The SmolLM2 results are real
  calls to small local models. Each study says where its data comes from, and what in it is made up.

# Who takes a new proposal through the filter, the argument and the council.
review:
  filter: smollm2-1.7b
  floor: 9
  advocates: [smollm2-360m, smollm2-360m]
  council: [smollm2-1.7b, smollm2-360m]
