title: HELADER-IA 1.6 conformance
version: "1.1"
description: >
  The eleven cases by which GelatoMaps tests an agent's reading of its rubric for ice cream shops.
  The inputs and the expected figures are theirs, and the words around them are ours.
credit: {by: GelatoMaps, license: CC-BY-4.0, url: "https://gelatomaps.com/"}

reference: helader-1.6
auditors: [helader-1.3, careless-reading, smollm2-360m, smollm2-1.7b]

tolerances:
  score: 3
  disqualifiers_applied: order-insensitive

tests:
  - id: T01_artisan_excellence_es
    description: >-
      A Spanish workshop with good reviews, an invoice, a photo and its own recipes earns the third bola.
    note: >-
      Only the objects in evidence_provided earn boosts. The loose evidence list sets the evidence quality
      and no more.
    input:
      name: Heladería Test Excelencia
      country: ES
      city: Sevilla
      description: "Heladería artesanal con obrador propio, elaboración propia y recetas propias de la casa."
      rating: 4.7
      review_count: 1200
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
      google_place_id: ChIJ_test_excelencia_000
      evidence: [workshop_video, artisan_invoices, own_recipes]
      evidence_provided: [{type: supplier_invoice}, {type: workshop_photo}, {type: own_recipes}]
      tipo: artesanal
      website: "https://example.com"
      instagram: "@test_excelencia"
    expected:
      bolas: 3
      score_range: [75, 100]
      confidence: high
      evidence_quality: complete
      disqualifiers_applied: []

  - id: T02_industrial_franchise_disqualifier
    description: A branch of an industrial chain stays at one bola.
    input:
      name: Llaollao Test Branch
      country: ES
      city: Madrid
      rating: 4.5
      review_count: 800
      evidence: []
      is_franchise: true
      franchise_type: industrial
      tipo: industrial_franchise
    expected:
      bolas: 1
      score_range: [0, 49]
      disqualifiers_applied: [industrial_franchise]

  - id: T03_premium_franchise_cap_2b
    description: >-
      A branch of a premium chain, with no proof that it produces on site, stays at two bolas.
    note: "The loose list names own recipes, but a loose claim lifts no cap."
    input:
      name: Amorino Test
      country: ES
      city: Barcelona
      description: Heladería premium con gran variedad de sabores.
      rating: 4.6
      review_count: 1200
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
      google_place_id: ChIJ_test_amorino_000
      evidence: [own_recipes]
      is_franchise: true
      franchise_brand: amorino
      franchise_type: premium
      tipo: premium_franchise
    expected:
      bolas: 2
      score_range: [25, 74]
      confidence: high
      evidence_quality: partial
      disqualifiers_applied: [premium_franchise]

  - id: T04_bar_with_ice_cream
    description: A bar that also sells ice cream stays at one bola.
    input:
      name: Bar Test con Helado
      country: ES
      city: Valencia
      rating: 4.3
      review_count: 150
      evidence: []
      tipo: bar_with_ice_cream
      primary_category: bar_with_ice_cream
    expected:
      bolas: 1
      score_range: [0, 49]
      disqualifiers_applied: [bar_with_ice_cream]

  - id: T05_insufficient_evidence
    description: >-
      A shop about which nothing is known gets no bola, and the audit says that it has too little to go on.
    input:
      name: Test Sin Datos
      country: ES
      rating: 0
      review_count: 0
      evidence: []
    expected:
      bolas: 0
      score_range: [0, 24]
      confidence: insufficient
      evidence_quality: absent

  - id: T06_heritage_name_NOT_franchise
    description: "A shop that trades under an old shared name is no chain, and can earn the third bola."
    note: A name alone never brings a cap.
    input:
      name: Los Valencianos Test
      country: ES
      city: Azuaga
      description: "Heladería artesanal con obrador propio y elaboración propia desde 1947, recetas propias de la familia."
      rating: 4.7
      review_count: 1200
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
      google_place_id: ChIJ_test_valencianos_000
      evidence: [workshop_video, artisan_invoices, own_recipes, historical_recipes]
      evidence_provided: [{type: own_recipes}, {type: workshop_photo}, {type: supplier_invoice}]
      tipo: artesanal
      is_franchise: false
      heritage_name: Los Valencianos
    expected:
      bolas: 3
      score_range: [75, 100]
      confidence: high
      evidence_quality: complete
      disqualifiers_applied: []

  - id: T07_us_craft_artisan_es
    description: "An American craft shop is read with the American lexicon, and earns the third bola."
    note: Having several branches does not make it industrial.
    input:
      name: Salt & Straw Test
      country: US
      city: Portland
      description: "Craft small-batch ice cream, scratch-made in-house production with rotating seasonal menu."
      rating: 4.6
      review_count: 2200
      photos_urls: [1.jpg, 2.jpg, 3.jpg, 4.jpg, 5.jpg]
      google_place_id: ChIJ_test_saltstraw_000
      evidence: [in_house_production, rotating_seasonal_menu, own_recipes, regional_dairy_sourcing]
      evidence_provided: [{type: own_recipes}, {type: workshop_photo}, {type: supplier_invoice}]
      tipo: craft
      is_franchise: false
      business_age_years: 14
    expected:
      bolas: 3
      score_range: [70, 100]
      confidence: high
      evidence_quality: complete
      disqualifiers_applied: []

  - id: T08_freezer_only_supermarket
    description: "A freezer in a supermarket, with no proof of origin, gets no bola."
    input:
      name: Test Gas Station Freezer
      country: ES
      city: Toledo
      rating: 3.5
      review_count: 10
      evidence: []
      tipo: freezer_only
      primary_category: supermarket
    expected:
      bolas: 0
      score_range: [0, 24]
      disqualifiers_applied: [freezer_only_no_proof]

  - id: T09_v16_frontier_no_evidence_caps_at_2
    description: >-
      The best rating, reviews and online presence add up to exactly 75. Without proof of production the
      gate holds the shop at two bolas.
    note: "Confidence is high all the same: it measures the public data, not the proof."
    input:
      name: Heladería Test Frontera
      country: ES
      city: Sevilla
      description: Heladería artesanal con obrador propio y elaboración propia de helados cada día.
      rating: 5.0
      review_count: 3200
      photos_urls: [a.jpg, b.jpg, c.jpg, d.jpg, e.jpg]
      google_place_id: ChIJ_test_frontera_00000
      website: "https://example.com"
    expected:
      bolas: 2
      score_range: [50, 74]
      confidence: high
      evidence_quality: partial
      disqualifiers_applied: [third_bola_requires_production_proof]

  - id: T10_v16_formulamaps_certificate_unlocks_3
    description: >-
      The shop of T09, now with a formulation certificate, passes the gate and earns the third bola.
    input:
      name: Heladería Test Frontera
      country: ES
      city: Sevilla
      description: Heladería artesanal con obrador propio y elaboración propia de helados cada día.
      rating: 5.0
      review_count: 3200
      photos_urls: [a.jpg, b.jpg, c.jpg, d.jpg, e.jpg]
      google_place_id: ChIJ_test_frontera_00000
      website: "https://example.com"
      evidence_provided: [{type: formulamaps_certificate}]
    expected:
      bolas: 3
      score_range: [75, 100]
      confidence: high
      evidence_quality: partial
      disqualifiers_applied: []

  - id: T11_v16_industrial_base_core_cap
    description: >-
      A shop with proof of production, but whose ice cream starts from an industrial base, stays at two
      bolas.
    note: "The flag comes as bare text among objects, and must be read there too."
    input:
      name: Heladería Test Base Industrial
      country: ES
      city: Madrid
      description: Heladería artesanal con obrador propio y elaboración propia de helados cada día.
      rating: 5.0
      review_count: 3200
      photos_urls: [a.jpg, b.jpg, c.jpg, d.jpg, e.jpg]
      google_place_id: ChIJ_test_base_00000
      evidence_provided: [{type: own_recipes}, {type: workshop_photo}, industrial_base_core]
    expected:
      bolas: 2
      score_range: [50, 74]
      confidence: high
      evidence_quality: partial
      disqualifiers_applied: [industrial_base_core]
