import { InputError } from '../../foundation/input-error.js';
import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import { counted, formatCount, listed } from '../../foundation/wording.js';
import { sortNaturally } from '../ids.js';
import type { TraceEvent } from '../inputs.js';
import { MAX_TRACE_EVENTS } from '../limits.js';
import type { Notices } from '../notices.js';
import type { InputSettings } from '../settings.js';
import { quoted } from '../table/form.js';
import type { Nodes } from './nodes.js';
import { type TraceClock, traceClock } from './trace-clock.js';
import { readTraceRows, type TraceRows } from './trace-rows.js';

/** In order of round, and within a round in the order they happen. */
export async function readTrace(
  path: string,
  { churn, rounds, schedule, seed }: InputSettings,
  nodes: Nodes,
  notices: Notices,
): Promise<TraceEvent[]> {
  const say = (text: string): void => notices.add(path, text);
  const rows = await readTraceRows(path, churn, nodes, notices);
  const clock = traceClock(path, rows, churn, rounds, schedule === 'clocks');
  const { ids } = nodes.numbers;
  const size = rows.sessions === undefined ? counted(rows.changes.length, 'event') : counted(rows.sessions, 'session');
  say(`${size} of ${counted(ids.length, 'node')}, ${clock.description}`);

  const areUsers = churn.traceIds === 'auto' ? nodes.areUsers(rows) : churn.traceIds === 'users';
  const peersOf = areUsers ? usersOf(path, nodes, say) : placeNodes(nodes, new Random(seed, 'trace'), say);
  const events = inRounds(rows, ids.length, clock, rounds);
  const late = events.filter(({ round }) => round >= rounds + 1).length;
  if (late > 0) say(`events after the last round (${rounds}) are left out: ${formatCount(late)}`);
  if (events.reduce((sum, { node }) => sum + peersOf[node].length, 0) > MAX_TRACE_EVENTS + nodes.peerCount) {
    throw new InputError(
      `${path}: gives these peers more than ${formatCount(MAX_TRACE_EVENTS)} events; choose a shorter churn.traceWindow`,
    );
  }
  return events.flatMap(({ round, node, up }) => peersOf[node].map((peer) => ({ round, peer, up })));
}

function usersOf(path: string, nodes: Nodes, say: (text: string) => void): number[][] {
  const strangers = nodes.strangers();
  if (strangers.length === nodes.numbers.ids.length) {
    throw new InputError(`${path}: names none of the data's users; if its ids are its own, set churn.traceIds: own`);
  }
  say("its nodes are taken as the data's users (churn.traceIds: users), and any user that it does not name stays up");
  if (strangers.length > 0)
    say(`left out ${counted(strangers.length, 'user')} without ratings: ${listed(strangers.map(quoted))}`);
  return nodes.asUsers().map((peer) => (typeof peer === 'number' ? [peer] : []));
}

/** Every peer follows a node, as peers that stayed up would make the network steadier than the one measured. */
function placeNodes({ numbers: { ids }, peerCount }: Nodes, random: Random, say: (text: string) => void): number[][] {
  const drawn = random.shuffled(range(ids.length));
  const peersByRank = ids.map((): number[] => []);
  for (const [at, peer] of random.shuffled(range(peerCount)).entries()) peersByRank[drawn[at % ids.length]].push(peer);
  const shared = peerCount > ids.length ? ', so some peers share one' : '';
  say(
    `its nodes have ids of their own (churn.traceIds: own); the seed gave one to each of ${counted(peerCount, 'peer')}${shared}`,
  );
  return Array.from(sortNaturally(ids).ranks, (rank) => peersByRank[rank]);
}

interface NodeEvent {
  readonly round: number;
  readonly node: number;
  readonly up: boolean;
}

function inRounds({ changes, sessions }: TraceRows, nodeCount: number, clock: TraceClock, rounds: number): NodeEvent[] {
  const events = changes.map(({ at, node, up }) => ({ round: clock.roundOf(at), node, up }));
  if (!clock.isScaled && sessions === undefined) return events;

  // All that comes before the run only sets how each node starts. One with no session at all is down.
  const startsUp = range(nodeCount).map(() => false);
  for (const { node, up } of events.toReversed()) startsUp[node] = !up;
  for (const { round, node, up } of events) if (round === 1) startsUp[node] = up;
  const atStart = range(nodeCount).map((node) => ({ round: 1, node, up: startsUp[node] }));
  return atStart.concat(events.filter(({ round }) => round > 1 && !(clock.isScaled && round >= rounds + 1)));
}
