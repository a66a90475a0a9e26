import { LAG_SAMPLING_MS } from '../../dist/backends/pods/control/service.js';
import { dashboard, graph, latest, ofPods, ofRuns, overloaded, perSecond, runGauge } from './parts.mjs';

const perPod = (metric) => ({ '{{pod}}': `max by (pod) (${ofPods(metric)})` });
const podRate = (metric) => perSecond(ofPods(metric), 'pod');

const load = [
  overloaded().height(8),
  graph({
    title: 'Event-loop lag',
    description:
      'The 99th percentile, less the interval at which Node samples it. Lag near the search timeout makes live peers look dead.',
    unit: 's',
    span: 10,
    queries: {
      '{{pod}}': `clamp_min(max by (pod) (${ofPods('nodejs_eventloop_lag_p99_seconds')}) - ${LAG_SAMPLING_MS / 1000}, 0)`,
    },
  }),
  graph({
    title: 'CPU',
    description: "In cores. A pod's peers share one thread, so near 1 the pod is saturated.",
    span: 10,
    queries: { '{{pod}}': podRate('process_cpu_seconds_total') },
  }),
  latest({
    title: 'Pods answering',
    description: 'Pods whose last scrape succeeded.',
    queries: { '{{component}}': `sum by (component) (${ofPods('up')})` },
  }).height(8),
  graph({
    title: 'Memory',
    description: "Resident; compare it with the chart's limits.",
    unit: 'bytes',
    span: 8,
    queries: perPod('process_resident_memory_bytes'),
  }).min(0),
  graph({
    title: 'Behind real time',
    description: 'On clocks, the furthest that any pod fell behind in a round. It adds to search latency.',
    unit: 's',
    queries: { '{{run}}': runGauge('kindred_lag_seconds') },
  }).min(0),
  latest({
    title: 'Restarts lived through',
    description: "Of NATS and the orchestrator. The run's result lists them as incidents.",
    queries: { '{{run}}': runGauge('kindred_incidents_total') },
  }).height(8),
];

const queues = [
  graph({
    title: 'Queued bytes',
    description: 'Waiting to be written to other pods.',
    unit: 'decbytes',
    queries: perPod('kindred_queue_bytes'),
  }),
  graph({
    title: 'Pending messages',
    description: "Waiting to be delivered to a pod's peers.",
    queries: perPod('kindred_pending_messages'),
  }),
  graph({
    title: 'Dropped messages',
    description: "Per second. Only overflow is the testbed's doing; the rest is the experiment's.",
    unit: 'cps',
    queries: { '{{run}} {{reason}}': perSecond(ofRuns('kindred_messages_dropped_total'), 'run, reason') },
  }),
  graph({
    title: 'Messages between pods',
    description: 'Over gRPC, per second.',
    unit: 'cps',
    span: 12,
    queries: { '{{pod}}': podRate('kindred_wire_messages_total') },
  }),
  graph({
    title: 'Messages per batch',
    description: 'Larger batches cost less per message.',
    span: 12,
    queries: { '{{pod}}': `${podRate('kindred_wire_messages_total')} / ${podRate('kindred_wire_batches_total')}` },
  }),
];

export const testbed = dashboard({
  uid: 'kindred-testbed',
  title: 'Kindred: testbed health',
  rows: { 'Is the testbed overloaded?': load, 'Queues and drops': queues },
});
