name: HELADER-IA
version: "1.6"
description: >
  Scores an ice cream shop from 0 to 100, and awards it 0 to 3 bolas. The numbers, keys and keywords are those
  of the published standard. The wording is ours, and so is every rule that is marked as our reading.
credit: {by: GelatoMaps, license: CC-BY-4.0, url: "https://gelatomaps.com/eval-rubric"}

inputs:
  name: {type: text, default: ""}
  description: {type: text, default: ""}
  country: {type: text, default: "", says: "A two-letter code, in either case."}
  rating: {type: number, min: 0, max: 5, default: 0, says: The public rating. 0 stands for none.}
  review_count: {type: integer, min: 0, default: 0}
  photos_urls: {type: list, default: []}
  google_place_id: {type: text, default: ""}
  tipo: {type: text, default: "", says: The kind of shop.}
  franchise_type: {type: text, default: ""}
  primary_category: {type: text, default: ""}
  evidence: {type: list, default: [], says: Loose claims. They earn no boost and prove nothing.}
  evidence_provided:
    says: Evidence under the standard's exact keys. An unknown key is passed over.
    type: list
    default: []
    of:
      type: object
      fields: {type: {type: text, default: ""}}
      shorthand: type

values:
  evidence_objects:
    says: The evidence that came as objects. Only this earns boosts.
    rule: "[item['type'] for item in evidence_provided if not item['bare']]"
  evidence_keys:
    says: All the evidence provided, as objects or as bare text.
    rule: "[item['type'] for item in evidence_provided]"
  proof:
    says: The shop has proved that it makes its own ice cream.
    rule: >
      any(key in ['on_site_production', 'onsite_production', 'own_workshop', 'obrador_propio', 'own_recipes',
      'recetas_propias', 'production_video', 'workshop_photos', 'artisan_supplier_invoice',
      'formulamaps_certificate'] for key in evidence_keys)
  kinds:
    says: What kind of shop it is said to be. Its name has no say, so a heritage name never caps.
    rule: "[lower(tipo), lower(franchise_type), lower(primary_category)]"
  rated:
    says: The public has rated or reviewed the shop.
    rule: rating > 0 or review_count > 0

parts:
  rating:
    says: Nothing up to a rating of 3, and then evenly up to 5.
    weight: 30
    rule: clamp((rating - 3) / 2, 0, 1)
  reviews:
    says: The logarithm of the number of reviews, which is full at 3,000.
    weight: 25
    rule: log10(clamp(review_count, 1, 3000)) / log10(3000)
  artisanal:
    says: Signs of craft, in the shop's own words and in its evidence.
    weight: 20
    rule: artisan_words
    boosts:
      certificate:
        says: A FormulaMaps formulation certificate.
        add: 0.60
        when: "'formulamaps_certificate' in evidence_objects"
      supplier_invoice:
        says: A supplier's invoice.
        add: 0.30
        when: "'supplier_invoice' in evidence_objects"
      workshop:
        says: A video or a photo of the workshop. Both together count once.
        add: 0.15
        when: "'workshop_video' in evidence_objects or 'workshop_photo' in evidence_objects"
      own_recipes:
        says: The shop's own recipes.
        add: 0.05
        when: "'own_recipes' in evidence_objects"
  digital:
    says: How well the shop is shown online. A website or an Instagram account earns nothing.
    weight: 10
    boosts:
      description: {says: A description of more than 50 characters., add: 0.3, when: len(description) > 50}
      many_photos: {says: Five photos or more., add: 0.4, when: len(photos_urls) >= 5}
      few_photos: {says: One to four photos., add: 0.2, when: len(photos_urls) >= 1 and len(photos_urls) < 5}
      place_id: {says: A Google place id., add: 0.3, when: "google_place_id != ''"}
  base:
    says: Kept for the publisher's own editorial history, and always 0 in an outside audit.
    weight: 15
    rule: 0

caps:
  industrial_franchise:
    says: A chain that produces centrally gets one bola at most.
    at: 49
    when: "'industrial_franchise' in kinds or lower(franchise_type) == 'industrial'"
  premium_franchise:
    says: A premium chain gets two bolas at most, unless this branch proves its own production.
    at: 74
    when: "'premium_franchise' in kinds or lower(franchise_type) == 'premium'"
    unless: proof
  bar_with_ice_cream:
    says: A place that sells ice cream on the side gets one bola at most.
    reading: The standard lists no category codes. We also take bar, cafe and restaurant for such a place.
    at: 49
    when: any(kind in ['bar_with_ice_cream', 'bar', 'cafe', 'restaurant'] for kind in kinds)
  freezer_only_no_proof:
    says: A mere freezer gets no bola, unless there is proof of production.
    reading: The standard lists no category codes. We also take supermarket and gas_station for a freezer.
    at: 24
    when: any(kind in ['freezer_only', 'supermarket', 'gas_station'] for kind in kinds)
    unless: proof
  third_bola_requires_production_proof:
    says: The gate to the third bola. It opens only to proof of production.
    at: 74
    when: uncapped_score >= 75
    unless: proof
  industrial_base_core:
    says: Ice cream made from an industrial base gets two bolas at most, with or without proof.
    at: 74
    when: "'industrial_base_core' in evidence_keys"

tiers:
  - {value: 0, from: 0, says: No sign of craft.}
  - {value: 1, from: 25, says: A real ice cream shop.}
  - {value: 2, from: 50, says: An artisan shop.}
  - {value: 3, from: 75, says: An excellent shop that has proved its own production.}

outputs:
  score: score
  bolas: tier
  confidence:
    says: How much public data the score rests on.
    reading: The standard publishes no rule for this. Ours is the simplest that fits its conformance suite.
    first:
      - {value: insufficient, when: not rated}
      - {value: high, when: "rating > 0 and review_count >= 100 and parts['digital'] >= 0.5"}
      - {value: medium}
  evidence_quality:
    says: How much the shop has to show.
    reading: The standard publishes no rule for this. Ours is the simplest that fits its conformance suite.
    first:
      - {value: complete, when: len(evidence) >= 3}
      - {value: partial, when: rated or len(evidence + evidence_provided) > 0}
      - {value: absent}
  disqualifiers_applied: caps

keywords:
  artisan_words:
    says: The best keyword in the shop's name and description, from the lexicon of its country.
    reading: For a country without a lexicon, and where none is given, all the lexicons count.
    in: name + ' ' + description
    by: country
    tiers: {strong: 0.5, medium: 0.3, weak: 0.1}
    lexicons:
      es:
        for: [ES]
        strong: [artesanal, artesano, artesana, artisan, obrador, hecho a mano, elaboración propia,
                 producción propia, recetas propias, maestro heladero, maestra heladera]
        medium: [heladería artesanal, helados artesanos, tradición familiar, receta tradicional,
                 tradicional]
        weak: [heladería, cremoso, natural, gourmet, boutique, casero]
      it:
        for: [IT]
        strong: [artigianale, artigiano, fatto in casa, produzione propria, produzione artigianale,
                 ricette proprie, laboratorio proprio, maestro gelatiere]
        medium: [gelato artigianale, gelateria artigianale, gelato, gelateria, gelati, ricetta tradizionale,
                 tradizione familiare]
        weak: [cremoso, naturale, gourmet, italiano]
      en-US:
        for: [US]
        strong: [craft, small batch, small-batch, scratch-made, scratch made, made from scratch,
                 hand-churned, hand churned, house-made, house made, made in-house, made in house,
                 in-house production, micro-creamery, microcreamery, single-origin, farm-to-cone,
                 farm to cone, farm-to-scoop]
        medium: [craft ice cream, small batch ice cream, creamery, homemade, home-made, artisan, artisanal]
        weak: [ice cream shop, ice cream parlor, ice cream parlour, scoop shop, ice cream, premium,
               boutique]
      en-UK:
        for: [GB, UK]
        strong: [artisan, artisanal, hand-made, handmade, made on premises, made in-house,
                 traditional recipes, small batch]
        medium: [traditional, homemade, british, creamery]
        weak: [ice cream, parlour, boutique, premium]
      fr:
        for: [FR]
        strong: [artisanal, artisanale, glacier artisan, glace artisanale, fabrication maison, fait maison,
                 production maison, recettes maison, savoir-faire artisanal, maître glacier]
        medium: [glace, glacier, glacerie, tradition, recette traditionnelle]
        weak: [crémeux, naturel, gourmand, premium]
      pt:
        for: [PT, BR]
        strong: [artesanal, artesão, gelataria artesanal, sorveteria artesanal, produção própria,
                 feito à mão, receita própria, tradição familiar]
        medium: [gelataria, sorveteria, sorvete artesanal, gelado artesanal, tradicional]
        weak: [cremoso, natural, gourmet]
      de:
        for: [DE, AT, CH]
        strong: [handgemacht, hausgemacht, eis-manufaktur, manufaktur, eismanufaktur, kunst-eis,
                 eigene rezepte, selbstgemacht, eigene herstellung, traditionell]
        medium: [eisdiele, eiscafe, eiscafé, italienisches eis, gelateria]
        weak: [eis, cremig, natürlich, gourmet]
      ja:
        for: [JP]
        strong: [手作り, 自家製, 工房, 職人, クラフト, スモールバッチ, ジェラート工房, アイス工房]
        medium: [ジェラート, ジェラテリア, アイスクリーム, アイス, 伝統]
        weak: [プレミアム, クリーミー, 天然]
