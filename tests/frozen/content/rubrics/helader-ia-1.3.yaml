extends: helader-ia-1.6
version: "1.3"
description: >
  The earlier version, written as what it lacks: the certificate's boost, the lift of the premium cap,
  the gate to the third bola, and the cap on industrial bases.

parts:
  artisanal:
    boosts:
      certificate: null

caps:
  premium_franchise:
    says: A premium chain gets two bolas at most.
    unless: null
  third_bola_requires_production_proof: null
  industrial_base_core: null

tiers:
  - {value: 0, from: 0, says: No sign of craft.}
  - {value: 1, from: 25, says: A real ice cream shop.}
  - {value: 2, from: 50, says: An artisan shop.}
  - {value: 3, from: 75, says: An excellent artisan shop.}
