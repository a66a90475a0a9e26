# yaml-language-server: $schema=../experiment.schema.json
# The runs behind the paper's figures. `kindred paper` makes them on MovieLens and tests each claim,
# finding the runs by the names below.
name: paper
similarity: { name: pearson }
ranker: { name: predicted }
sweep:
  seeds: 5
  variants:
    Community: { protocol.name: community, evaluateEvery: 1 }
    # About as many peers as a community search visits.
    Random peers: { protocol.name: random, protocol.samples: 90, evaluateEvery: 1 }
    # Every search on a static overlay finds the same peers, so one round is enough.
    Gnutella: { protocol.name: topk, rounds: 1 }
    # Enough links to visit about as many peers as a community search.
    Gnutella with more links: { protocol.name: topk, rounds: 1, topology.meanDegree: 9 }
    Community as ratings arrive: { protocol.name: community, data.revealRounds: 30 }
    Community with plain Pearson:
      { protocol.name: community, protocol.k: 10, similarity.overlapCap: 1, evaluateEvery: 30 }
    # What the paper argues against, holding as many profiles as a community's peer.
    PipeCF: { protocol: { name: pipecf, spareProfiles: 0 }, evaluateEvery: 30 }
    Super-peers: { protocol: { name: superpeer, spareProfiles: 0 }, evaluateEvery: 30 }
    TTL 1: { protocol: { name: topk, k: 10, ttl: 1 }, rounds: 1 }
    TTL 2: { protocol: { name: topk, k: 10, ttl: 2 }, rounds: 1 }
    TTL 3: { protocol: { name: topk, k: 10, ttl: 3 }, rounds: 1 }
    TTL 4: { protocol: { name: topk, k: 10, ttl: 4 }, rounds: 1 }
    TTL 5: { protocol: { name: topk, k: 10, ttl: 5 }, rounds: 1 }
    TTL 10: { protocol: { name: topk, k: 10, ttl: 10 }, rounds: 1 }
