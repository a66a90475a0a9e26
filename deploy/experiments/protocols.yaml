# yaml-language-server: $schema=../experiment.schema.json
# Every built-in protocol with its defaults, on the same data and overlay.
name: protocols
rounds: 40
sweep:
  seeds: 3
  variants:
    flood: { protocol.name: flood }
    topk: { protocol.name: topk }
    community: { protocol.name: community }
    random: { protocol.name: random }
    vicinity: { protocol.name: vicinity }
    vicinity as published: { protocol.name: vicinity, protocol.pullOnly: false }
    referral: { protocol.name: referral }
    referral with ridge: { protocol.name: referral, predictor.name: ridge }
