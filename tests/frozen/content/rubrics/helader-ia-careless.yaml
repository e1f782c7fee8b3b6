extends: helader-ia-1.6
name: A careless reading of HELADER-IA
description: >
  A demonstration, and no version of the standard. It makes four mistakes on purpose, each of a kind that a
  hurried reader could make, to show what a failing entry looks like.

inputs:
  heritage_name: {type: text, default: ""}
  website: {type: text, default: ""}

values:
  evidence_keys:
    says: "A mistake: loose claims are taken for evidence, and bare text is overlooked."
    rule: evidence_objects + evidence

parts:
  digital:
    says: How well the shop is shown online.
    boosts:
      website: {says: "A mistake: a website earns points.", add: 0.3, when: "website != ''"}

caps:
  industrial_franchise:
    says: "A mistake: a heritage name is taken for a chain."
    when: "'industrial_franchise' in kinds or lower(franchise_type) == 'industrial' or heritage_name != ''"

keywords:
  artisan_words:
    says: "A mistake: the Spanish lexicon is used for every country."
    reading: null
    by: "'ES'"
