# yaml-language-server: $schema=../experiment.schema.json
# The arena: every built-in protocol and rival system, on the same data and overlay. Compare the cost of reaching each
# quality, which is exact because every round is evaluated.
name: protocols
rounds: 40
evaluateEvery: 1
sweep:
  seeds: 3
  variants:
    flood: { protocol.name: flood }
    topk: { protocol.name: topk }
    # In a calm network a static search finds the same peers every time, so only a higher TTL finds more.
    topk once at TTL 3: { protocol: { name: topk, ttl: 3 }, rounds: 1 }
    topk once at TTL 4: { protocol: { name: topk, ttl: 4 }, rounds: 1 }
    topk once at TTL 5: { protocol: { name: topk, ttl: 5 }, rounds: 1 }
    community: { protocol.name: community }
    random: { protocol.name: random }
    vicinity: { protocol.name: vicinity }
    vicinity as published: { protocol.name: vicinity, protocol.pullOnly: false }
    referral: { protocol.name: referral }
    referral with ridge: { protocol.name: referral, predictor.name: ridge }
    gossip-mf: { protocol.name: gossip-mf }
    pipecf: { protocol.name: pipecf }
    superpeer: { protocol.name: superpeer }
    # A fifth of the peers is away at a time, and they return with no state.
    referral under churn: { protocol.name: referral, churn: &churn { sessions: {}, loseState: true } }
    gossip-mf under churn: { protocol.name: gossip-mf, churn: *churn }
    pipecf under churn: { protocol.name: pipecf, churn: *churn }
    superpeer under churn: { protocol.name: superpeer, churn: *churn }
