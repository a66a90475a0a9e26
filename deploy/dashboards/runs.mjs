import { dashboard, graph, latest, ofRuns, overloaded, perSecond, runGauge, runRate } from './parts.mjs';

const perRun = (metric) => ({ '{{run}}': runGauge(metric) });

const DASHED = [{ id: 'custom.lineStyle', value: { fill: 'dash', dash: [10, 10] } }];

const summary = [
  latest({
    title: 'Runs',
    description: 'Figures on synthetic data say nothing about real ratings. A finished run keeps its last values.',
    span: 6,
    queries: { '{{run}}: {{protocol}} with {{predictor}} on {{data}} data': ofRuns('kindred_run_info') },
  }).textMode('name'),
  latest({ title: 'Round', description: 'The last finished round.', span: 3, queries: perRun('kindred_round') }),
  latest({ title: 'MAE', description: 'At the last evaluation.', span: 3, queries: perRun('kindred_mae') }).decimals(4),
  latest({
    title: 'Traffic',
    description: 'Encoded bytes that peers have sent.',
    unit: 'decbytes',
    queries: { '{{run}}': `sum by (run) (${ofRuns('kindred_message_bytes_total')})` },
  }),
  latest({
    title: 'Last recovery',
    description:
      'From the latest kill, exit or partition until its peers were back and neighbour recall with them. Empty until then, and if recall had no steady level before. Seconds need schedule: clocks.',
    queries: {
      '{{run}} seconds': runGauge('kindred_recovery_seconds'),
      '{{run}} rounds': runGauge('kindred_recovery_rounds'),
    },
  }),
  overloaded(),
];

const kill = [
  graph({
    title: 'Peers online',
    description: "A red mark is a pod's death, a green one its peers' return, and a blue one the start of a run.",
    span: 6,
    queries: perRun('kindred_peers_online'),
  }).min(0),
  graph({
    title: 'Dead neighbours',
    description: 'The share of neighbours that are offline. It jumps at a kill and falls as peers replace them.',
    unit: 'percentunit',
    span: 6,
    queries: perRun('kindred_dead_neighbours'),
  }).min(0),
  graph({
    title: 'Neighbours found, of the true top k',
    description:
      'Neighbour recall: how many of its most similar online peers a peer knows. It is not Recall@10, and says nothing of items. It dips at a kill, and again when the peers return knowing nobody.',
    unit: 'percentunit',
    span: 6,
    queries: { '{{run}} neighbour recall': runGauge('kindred_recall') },
  }),
  graph({
    title: 'Timeouts',
    description: 'Per second. Silence is how peers learn that another has gone.',
    unit: 'cps',
    span: 6,
    queries: { '{{run}}': runRate('kindred_timeouts_total') },
  }),
];

const quality = [
  graph({
    title: 'MAE against its yardsticks',
    description:
      "Lower is better. Global uses the exact top k of all peers; the bias baseline and the user's mean use no neighbours. A kill moves it little, and mostly by changing whose ratings are tested.",
    unit: 'none',
    span: 12,
    queries: {
      '{{run}}': runGauge('kindred_mae'),
      '{{run}} global': runGauge('kindred_global_mae'),
      '{{run}} bias baseline': runGauge('kindred_bias_mae'),
      '{{run}} user mean': runGauge('kindred_user_mean_mae'),
    },
  }).overrideByRegexp('/ (global|bias baseline|user mean)$/', DASHED),
  graph({
    title: 'nDCG of the lists against its yardsticks',
    description:
      'Higher is better. Global is the same ranker on the exact neighbours; popular gives everyone the most-liked items. It changes only in the rounds that evaluation.rankEvery names.',
    unit: 'none',
    span: 12,
    queries: {
      '{{run}}': runGauge('kindred_ndcg'),
      '{{run}} global': runGauge('kindred_global_ndcg'),
      '{{run}} popular': runGauge('kindred_popular_ndcg'),
    },
  }).overrideByRegexp('/ (global|popular)$/', DASHED),
  graph({
    title: 'Neighbour precision',
    description: "The share of a peer's neighbours that are in its true top k. It says nothing of items.",
    unit: 'percentunit',
    span: 6,
    queries: perRun('kindred_precision'),
  }),
  graph({
    title: 'RMSE',
    description: 'Weighs large errors more than MAE does.',
    unit: 'none',
    span: 6,
    queries: perRun('kindred_rmse'),
  }),
  graph({
    title: 'Coverage',
    description: 'The share of test ratings that neighbours could predict.',
    unit: 'percentunit',
    span: 6,
    queries: perRun('kindred_coverage'),
  }),
  graph({
    title: 'Reach',
    description: 'The share of peers that a search visits.',
    unit: 'percentunit',
    span: 6,
    queries: perRun('kindred_reach'),
  }),
];

const cost = [
  graph({
    title: 'Messages by type',
    description: 'Sent per second, within and between pods.',
    unit: 'cps',
    span: 12,
    queries: { '{{run}} {{type}}': perSecond(ofRuns('kindred_messages_total'), 'run, type') },
  }),
  graph({
    title: 'Bytes by type',
    description: 'Encoded size, sent per second.',
    unit: 'Bps',
    span: 12,
    queries: { '{{run}} {{type}}': perSecond(ofRuns('kindred_message_bytes_total'), 'run, type') },
  }),
  graph({
    title: 'Messages at the busiest peer',
    description: 'Per round.',
    span: 12,
    queries: perRun('kindred_peak_peer_messages'),
  }),
  graph({
    title: 'Bytes at the busiest peer',
    description: 'Per round.',
    unit: 'decbytes',
    span: 12,
    queries: perRun('kindred_peak_peer_bytes'),
  }),
];

const links = [
  graph({
    title: 'Search latency',
    description: "From the start of a search to its last answer, over a round's searches.",
    unit: 's',
    queries: {
      '{{run}} median': runGauge('kindred_search_p50_seconds'),
      '{{run}} 90th percentile': runGauge('kindred_search_p90_seconds'),
      '{{run}} 99th percentile': runGauge('kindred_search_p99_seconds'),
    },
  }).min(0),
  graph({
    title: 'Queueing on links',
    description: 'How long messages wait for a busy uplink or downlink. Empty for links without a rate.',
    unit: 's',
    queries: {
      '{{run}} mean': runGauge('kindred_link_wait_seconds'),
      '{{run}} longest': runGauge('kindred_peak_link_wait_seconds'),
    },
  }).min(0),
  graph({
    title: 'Drops from full link queues',
    description: 'Messages per second.',
    unit: 'cps',
    queries: {
      '{{run}} {{reason}}': perSecond(
        ofRuns('kindred_messages_dropped_total', 'reason=~"uplink|downlink"'),
        'run, reason',
      ),
    },
  }).min(0),
];

const activity = [
  graph({
    title: 'Pods online',
    description: 'Peer pods that take part in the run.',
    queries: perRun('kindred_pods_online'),
  }).min(0),
  graph({
    title: 'Joins and departures',
    description: 'Peers per second.',
    unit: 'cps',
    queries: {
      '{{run}} joined': runRate('kindred_peers_joined_total'),
      '{{run}} left': runRate('kindred_peers_left_total'),
    },
  }),
  graph({
    title: "The protocol's own counters",
    description: 'Per second. Empty for a protocol that names no counters.',
    unit: 'cps',
    queries: { '{{run}} {{name}}': perSecond(ofRuns('kindred_protocol_events_total'), 'run, name') },
  }),
];

export const runs = dashboard({
  uid: 'kindred-runs',
  title: 'Kindred: runs',
  rows: {
    'What does a kill move?': kill,
    'At a glance': summary,
    'How good are the recommendations?': quality,
    'At what cost?': cost,
    'How do the links cope?': links,
    'What else happened?': activity,
  },
});
