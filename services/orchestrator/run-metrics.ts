import { Counter, Gauge } from 'prom-client';
import { DROP_REASONS } from '../host/contract.js';
import { catalogueOf, countersOf } from '../host/role.js';
import type { Protocol } from '../protocols/plugin.js';
import type { Entry } from '../run/journal.js';
import type { Round } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';
import { RecoveryWatch } from './recovery-watch.js';

const EXPOSED_RUNS = 5;

type Labels = Record<string, string>;

const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
  new Gauge({ name: `kindred_${name}`, help, labelNames: ['run', ...labels] });
const counter = (name: string, help: string, ...labels: string[]): Counter =>
  new Counter({ name: `kindred_${name}_total`, help, labelNames: ['run', ...labels] });

type Figure = { [Key in keyof Round]: Round[Key] extends number | null ? Key : never }[keyof Round];

const QUALITY: [Figure, Gauge][] = [
  ['mae', gauge('mae', 'Mean absolute error of the predictions')],
  ['rmse', gauge('rmse', 'Root mean squared error of the predictions')],
  ['globalMae', gauge('global_mae', 'MAE of the exact top k, over the same peers')],
  ['biasMae', gauge('bias_mae', 'MAE of the overall mean plus item and user offsets, over the same peers')],
  ['userMeanMae', gauge('user_mean_mae', "MAE of each user's own mean, over the same peers")],
  ['recall', gauge('recall', "Neighbour recall: the share of a peer's true top k that it has as neighbours")],
  ['precision', gauge('precision', "Neighbour precision: the share of a peer's neighbours that are in its true top k")],
  ['coverage', gauge('coverage', 'Share of predictions with evidence from another peer')],
  ['storedBytes', gauge('stored_bytes', "Mean bytes that a peer keeps of others' profiles and of a model")],
  ['deadNeighbours', gauge('dead_neighbours', "Share of a peer's neighbours that are offline")],
];
const RANKING: [Figure, Gauge][] = [
  ['ndcgAtN', gauge('ndcg', "nDCG of the peers' lists")],
  ['globalNdcg', gauge('global_ndcg', 'nDCG of the same ranker on the exact neighbours')],
  ['popularNdcg', gauge('popular_ndcg', 'nDCG of a list of the most-liked items')],
];
const EVERY_ROUND: [Figure, Gauge][] = [
  ['round', gauge('round', 'The last round that finished')],
  ['online', gauge('peers_online', 'Peers online')],
  ['podsOnline', gauge('pods_online', 'Pods whose peers may be online')],
  ['reach', gauge('reach', 'Share of online peers that one search visited')],
  ['exposure', gauge('exposure', "Mean number of other peers that have received a user's ratings")],
  ['peakMessages', gauge('peak_peer_messages', 'The most messages that one peer sent and received in a round')],
  ['peakBytes', gauge('peak_peer_bytes', 'The most bytes that one peer sent and received in a round')],
];
/** A result has them in milliseconds. */
const DURATIONS: [Figure, Gauge][] = [
  ['searchP50Ms', gauge('search_p50_seconds', "The median of a round's search latencies")],
  ['searchP90Ms', gauge('search_p90_seconds', "The 90th percentile of a round's search latencies")],
  ['searchP99Ms', gauge('search_p99_seconds', "The 99th percentile of a round's search latencies")],
  ['queueMs', gauge('link_wait_seconds', "A message's mean wait for busy links")],
  ['peakQueueMs', gauge('peak_link_wait_seconds', 'The longest wait for one link in a round')],
  ['lagMs', gauge('lag_seconds', 'On clocks, how far behind real time the slowest pod fell in a round')],
];
const recoveryRounds = gauge('recovery_rounds', 'From the latest blow until the run had recovered; absent before that');
const recoverySeconds = gauge('recovery_seconds', 'The same, on clocks');
const TOTALS: [Figure, Counter][] = [
  ['timeouts', counter('timeouts', 'Deadlines for replies that expired')],
  ['joined', counter('peers_joined', 'Peers that came online')],
  ['left', counter('peers_left', 'Peers that went offline')],
];
const info = gauge('run_info', 'What a run runs', 'protocol', 'predictor', 'data');
const overloaded = gauge('overloaded', '1 if the testbed could not keep up');
const messages = counter('messages', 'Peer-to-peer messages sent', 'type');
const bytes = counter('message_bytes', 'Encoded bytes of the peer-to-peer messages sent', 'type');
const dropped = counter('messages_dropped', 'Peer-to-peer messages dropped', 'reason');
const protocolEvents = counter('protocol_events', 'What a protocol counts by name', 'name');
const podKills = counter('pod_kills', 'Peer pods that died, planned or not');
const podReturns = counter('pod_returns', 'Peer pods whose peers came back');
const restarts = counter('incidents', 'Restarts and outages of NATS or the orchestrator that the run went on through');
const began = gauge('run_start_time_seconds', 'When the run began, in Unix time');

/** Oldest first. */
const exposed = new Map<string, RunMetrics>();

/** One run's series. Only the last few runs keep theirs, so their number is bounded. */
export class RunMetrics {
  private readonly series = new Map<string, () => void>();
  private readonly recoveries: RecoveryWatch;

  constructor(
    private readonly run: string,
    private readonly experiment: Experiment,
    protocols: readonly Protocol[],
  ) {
    this.recoveries = new RecoveryWatch(experiment);
    for (const [label, metrics] of exposed) {
      if (label !== run && exposed.size < EXPOSED_RUNS) continue;
      for (const remove of metrics.series.values()) remove();
      exposed.delete(label);
    }
    exposed.set(run, this);
    // A counter that first appears above 0 shows no increase.
    for (const total of [podKills, podReturns, restarts, ...TOTALS.map(([, metric]) => metric)])
      total.inc(this.labels(total), 0);
    for (const reason of DROP_REASONS) dropped.inc(this.labels(dropped, { reason }), 0);
    for (const { name: type } of catalogueOf(protocols).kinds) {
      for (const total of [messages, bytes]) total.inc(this.labels(total, { type }), 0);
    }
    for (const name of countersOf(protocols)) protocolEvents.inc(this.labels(protocolEvents, { name }), 0);
    overloaded.set(this.labels(overloaded), 0);
  }

  record({ summary, round, events = [], incidents = [] }: Entry): void {
    const { run, experiment } = this;
    if (summary?.data) {
      const described = {
        protocol: experiment.protocol.name,
        predictor: experiment.predictor.name,
        data: summary.data.name,
      };
      info.set(this.labels(info, described), 1);
    }
    if (summary?.testbed?.overloaded) overloaded.set({ run }, 1);
    if (summary?.environment) began.set(this.labels(began), Date.parse(summary.environment.startedAt) / 1000);
    for (const { kind, pods } of events) {
      if (kind === 'pod-kill') podKills.inc({ run }, pods.length);
      if (kind === 'pod-return') podReturns.inc({ run }, pods.length);
    }
    restarts.inc({ run }, incidents.length);
    this.recoveries.follow({ round, events });
    if (round === undefined) return;
    // A figure that this round did not measure keeps its last value.
    const measured = [
      EVERY_ROUND,
      round.evaluatedPeers === null ? [] : QUALITY,
      round.rankedPeers === null ? [] : RANKING,
    ];
    for (const [figure, metric] of measured.flat()) this.set(metric, round[figure]);
    for (const [figure, metric] of DURATIONS) this.set(metric, round[figure] === null ? null : round[figure] / 1000);
    const recovery = round.recall === null ? undefined : this.recoveries.latest;
    if (recovery !== undefined) {
      this.set(recoveryRounds, recovery?.rounds ?? null);
      this.set(recoverySeconds, recovery?.seconds ?? null);
    }
    for (const [figure, total] of TOTALS) total.inc({ run }, round[figure] ?? 0);
    for (const [reason, count] of Object.entries(round.ledger.droppedBy)) dropped.inc({ run, reason }, count);
    for (const [name, count] of Object.entries(round.counters)) protocolEvents.inc({ run, name }, count);
    for (const [type, sent] of Object.entries(round.ledger.byType)) {
      messages.inc({ run, type }, sent.messages);
      bytes.inc({ run, type }, sent.bytes);
    }
  }

  private set(metric: Gauge, value: number | null): void {
    if (value === null) metric.remove({ run: this.run });
    else metric.set(this.labels(metric), value);
  }

  /** The labels of a series, which is remembered so that it can be removed. */
  private labels(metric: Gauge | Counter, more: Labels = {}): Labels {
    const labels = { run: this.run, ...more };
    this.series.set(JSON.stringify([(metric as unknown as { name: string }).name, more]), () => metric.remove(labels));
    return labels;
  }
}
