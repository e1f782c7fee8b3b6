title: HELADER-IA 1.6, our own extension
version: "1"
description: >
  Our own extension, and no part of the GelatoMaps standard or its suite. Its made-up shops are chosen so that
  every rule of the rubric decides some answer, and its scores are exact. It also tests the rules that the
  rubric marks as our reading, so an agent can follow the standard and still fail here.
standard: Judgeboard's unofficial HELADER-IA v1.6 extension

reference: helader-1.6
auditors: [helader-1.3]

tolerances:
  disqualifiers_applied: order-insensitive

# A rating of 4 earns 15 points and one of 5 earns 30. 3,000 reviews earn 25.
tests:
  - id: certificate
    description: A certificate alone earns 12 points, so 15 + 25 + 12.
    input: {country: ES, rating: 4, review_count: 3000, evidence_provided: [{type: formulamaps_certificate}]}
    expected: {score: 52, bolas: 2, confidence: medium, evidence_quality: partial, disqualifiers_applied: []}

  - id: small-boosts
    description: An invoice, a video and own recipes earn 6 + 3 + 1 points, which just reaches the second bola.
    input:
      country: ES
      rating: 4
      review_count: 3000
      evidence_provided: [{type: supplier_invoice}, {type: workshop_video}, {type: own_recipes}]
    expected: {score: 50, bolas: 2, disqualifiers_applied: []}

  - id: bare-proof
    description: A certificate as bare text earns no boost, but it is proof. The shop has exactly 75.
    input:
      <<: &best
        country: ES
        description: Un obrador junto al mercado, abierto todos los días del verano.
        rating: 5
        review_count: 3000
        photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
        google_place_id: made-up
      evidence_provided: [formulamaps_certificate]
    expected: {score: 75, bolas: 3, confidence: high, disqualifiers_applied: []}

  - id: photo-is-no-proof
    description: The key workshop_photo earns a boost but is not among the keys that prove, so 78 stops at the gate.
    input: {<<: *best, evidence_provided: [{type: workshop_photo}]}
    expected: {score: 74, bolas: 2, disqualifiers_applied: [third_bola_requires_production_proof]}

  - id: industrial-cap-binds
    description: An industrial chain, known by its franchise type alone, comes down from 55.
    input: {country: ES, rating: 5, review_count: 3000, franchise_type: industrial}
    expected: {score: 49, bolas: 1, disqualifiers_applied: [industrial_franchise]}

  - id: industrial-cap-listed
    description: The cap is listed although it does not bind. A medium Italian keyword earns 6 points.
    input: {name: Gelateria Esempio, country: IT, rating: 4, review_count: 3000, tipo: industrial_franchise}
    expected: {score: 46, bolas: 1, disqualifiers_applied: [industrial_franchise]}

  - id: premium-cap-binds
    description: A premium chain with 75 and no proof meets its own cap and the gate together.
    input: {<<: *best, franchise_type: premium}
    expected:
      score: 74
      bolas: 2
      disqualifiers_applied: [premium_franchise, third_bola_requires_production_proof]

  - id: premium-cap-listed
    description: A British premium branch with a strong keyword and a photo of its workshop has 15 + 25 + 13.
    input:
      name: Handmade Example
      country: GB
      rating: 4
      review_count: 3000
      tipo: premium_franchise
      evidence_provided: [{type: workshop_photo}]
    expected: {score: 53, bolas: 2, disqualifiers_applied: [premium_franchise]}

  - id: premium-lift
    description: Proof of a workshop lifts the premium cap.
    input: {<<: *best, tipo: premium_franchise, evidence_provided: [{type: own_workshop}]}
    expected: {score: 75, bolas: 3, disqualifiers_applied: []}

  - id: bar-cap-binds
    description: A much-loved bar comes down from 55.
    input: {country: ES, rating: 5, review_count: 3000, primary_category: bar_with_ice_cream}
    expected: {score: 49, bolas: 1, disqualifiers_applied: [bar_with_ice_cream]}

  - id: freezer-cap-binds
    description: A freezer without proof comes down from 55.
    input: {country: ES, rating: 5, review_count: 3000, tipo: freezer_only}
    expected: {score: 24, bolas: 0, disqualifiers_applied: [freezer_only_no_proof]}

  - id: freezer-lift
    description: A French freezer with proof keeps its 30 + 25 + 10.
    input:
      name: Fait Maison
      country: FR
      rating: 5
      review_count: 3000
      tipo: freezer_only
      evidence_provided: [on_site_production]
    expected: {score: 65, bolas: 2, disqualifiers_applied: []}

  - id: industrial-base
    description: An industrial base, sent as an object, brings a shop with a certificate down from 85.
    input: {<<: *best, evidence_provided: [{type: formulamaps_certificate}, {type: industrial_base_core}]}
    expected: {score: 74, bolas: 2, disqualifiers_applied: [industrial_base_core]}

  - id: exact-half
    description: A rating of 4.5 and one photo make 22.5 + 2. The half rounds up, to the first bola.
    input: {country: ES, rating: 4.5, photos_urls: [1.jpg]}
    expected: {score: 25, bolas: 1, confidence: medium, evidence_quality: partial}

  - id: reviews-without-rating
    description: An Austrian shop with a weak keyword, five photos and a place id has 25 + 2 + 7, but no rating.
    input:
      name: Eis am Beispielplatz
      country: AT
      rating: null
      review_count: 3000
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
      google_place_id: made-up
    expected: {score: 34, bolas: 1, confidence: medium}

  - id: one-review
    description: A Japanese shop with a strong keyword, four photos and a place id has 15 + 10 + 5.
    input:
      name: 手作りの店
      country: JP
      rating: 4
      review_count: 1
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg]
      google_place_id: made-up
    expected: {score: 30, bolas: 1, confidence: medium}

  - id: either-case
    description: A Brazilian keyword in capitals counts, under a country code in lower case, so 15 + 10.
    input: {name: PRODUÇÃO PRÓPRIA, country: br, rating: 4, evidence: [own_recipes, invoices, video]}
    expected: {score: 25, bolas: 1, evidence_quality: complete}

  - id: country-without-lexicon
    description: In Canada every lexicon counts, so an American keyword makes 15 + 10.
    input: {name: Craft Example, country: CA, rating: 4}
    expected: {score: 25, bolas: 1}

  - id: foreign-keyword
    description: In Spain a British keyword earns nothing, and nor does a description of exactly 50 characters.
    input: {country: ES, description: Handmade cones and cups by the beach every summer., evidence: [own_recipes]}
    expected: {score: 0, bolas: 0, confidence: insufficient, evidence_quality: partial}

  - id: nothing-known
    description: A shop with no field at all.
    input: {}
    expected: {score: 0, bolas: 0, confidence: insufficient, evidence_quality: absent, disqualifiers_applied: []}
