# yaml-language-server: $schema=../experiment.schema.json
# Kindred's best lists and predictions, with one configuration for all data. A peer holds at most 94 profiles.
name: best
similarity: { name: blend }
protocol: { name: referral, k: 30, spareProfiles: 64, patience: 4 }
predictor: { name: ridge, outlierThreshold: 1 }
ranker: { name: mixture, focus: 1, rarity: 0.25 }
