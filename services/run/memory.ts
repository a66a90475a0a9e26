/** Estimates a run's peak memory, and refuses one that cannot fit. docs/performance.md has the measurements. */
import { getHeapStatistics } from 'node:v8';
import { type DataSize, expectedSize } from '../data/expected-size.js';
import { InputError } from '../foundation/input-error.js';
import { formatMib, MIB, machineBytes } from '../foundation/memory.js';
import type { Experiment } from '../scenario/schema.js';
import { type Footprint, footprintOf, modelsBytes } from './footprint.js';
import type { BackendName, MemoryEstimate } from './result.js';

/** What a back end has, in bytes. */
export type Room =
  | { readonly on: 'sim' | 'local'; readonly machine: number; readonly heap: number }
  | { readonly on: 'cluster'; readonly orchestrator: number; readonly pod: number | null };

/** The NATS server and its keeper, beside local pods. */
const LOCAL_NATS_BYTES = 80 * MIB;
const SUGGESTED_MARGIN = 1.3;

interface Demand {
  readonly who: string;
  readonly limit: number;
  bytesOf(footprint: Footprint, pods: number): number;
  /** How to get that many mebibytes. */
  remedy(mib: number): string;
  readonly fallsWithPods?: boolean;
}

function demandsOf(room: Room): Demand[] {
  const larger = (): string => 'use a machine with more, or set KINDRED_MEMORY_MIB to what it can spare';
  if (room.on === 'sim') {
    const remedy = (mib: number): string => `raise --max-old-space-size to ${mib} in NODE_OPTIONS, or leave it out`;
    return [
      { who: 'the simulator', limit: room.machine, bytesOf: ({ simulator }) => simulator, remedy: larger },
      { who: "the simulator's heap", limit: room.heap, bytesOf: ({ simulatorHeap }) => simulatorHeap, remedy },
    ];
  }
  if (room.on !== 'cluster') {
    const bytesOf: Demand['bytesOf'] = ({ orchestrator, pod }, pods) => orchestrator + pods * pod + LOCAL_NATS_BYTES;
    return [{ who: 'this machine', limit: room.machine, bytesOf, remedy: larger }];
  }
  const raise = (component: string) => (mib: number) => `raise ${component}.resources.limits.memory to ${mib}Mi`;
  return [
    {
      who: 'each peer pod',
      limit: room.pod ?? Infinity,
      bytesOf: ({ pod }) => pod,
      remedy: raise('peer'),
      fallsWithPods: true,
    },
    {
      who: 'the orchestrator',
      limit: room.orchestrator,
      bytesOf: (it) => it.orchestrator,
      remedy: raise('orchestrator'),
    },
  ];
}

/** Throws an `InputError` that names the values to change. */
export function checkMemory(experiment: Experiment, size: DataSize, room: Room): void {
  const demands = demandsOf(room);
  const need = (demand: Demand, users = size.users, pods = experiment.pods): number => {
    const ratings = size.users === 0 ? size.ratings : (size.ratings * users) / size.users;
    return demand.bytesOf(footprintOf({ ...experiment, pods }, { ...size, users, ratings }), pods);
  };
  const shortages = demands
    .filter((demand) => need(demand) > demand.limit)
    .map((demand) => {
      const remedies = [demand.remedy(64 * Math.ceil((SUGGESTED_MARGIN * need(demand)) / MIB / 64))];
      const pods = [2, 4, 8]
        .map((factor) => factor * experiment.pods)
        .find((more) => need(demand, size.users, more) <= demand.limit);
      if (demand.fallsWithPods && pods) remedies.push(`peer.replicas to ${pods}`);
      return `${demand.who} would need about ${formatMib(need(demand))}, and has ${formatMib(demand.limit)}: ${remedies.join(', or ')}`;
    });
  if (shortages.length === 0) return;
  const users = roundNumbersBelow(size.users).find((fewer) => demands.every((it) => need(it, fewer) <= it.limit));
  const smaller = users ? `lower data.users to ${users}` : 'use less data';
  const models = modelsBytes(experiment, size);
  const cause =
    models > 0
      ? `. Each gossip-mf peer has a row for each of the ${size.items} items, ${formatMib(models)} in all`
      : '';
  throw new InputError(`not enough memory for this run: ${shortages.join('; ')}. Otherwise ${smaller}${cause}`);
}

/** The same, before the data has been read or generated. */
export async function fitting(experiment: Experiment, room: Room): Promise<Experiment> {
  checkMemory(experiment, await expectedSize(experiment.data), room);
  return experiment;
}

/** A simulator's own thread may fill the machine, unless Node was given a limit, which holds for every thread. */
export function roomHere(on: 'sim' | 'local', hasOwnThread: boolean): Room {
  const isCapped = /--max[-_]old[-_]space[-_]size/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  const heap = isCapped || !hasOwnThread ? getHeapStatistics().heap_size_limit : Infinity;
  return { on, machine: machineBytes(), heap };
}

/** How many simulations like the largest of these fit in memory side by side. */
export function simulationsThatFit(runs: readonly { experiment: Experiment; size: DataSize }[]): number {
  const largest = Math.max(1, ...runs.map(({ experiment, size }) => footprintOf(experiment, size).simulator));
  return Math.max(1, Math.floor(machineBytes() / largest));
}

export function estimateFor(experiment: Experiment, size: DataSize, on: BackendName): MemoryEstimate {
  const { simulator, orchestrator, pod } = footprintOf(experiment, size);
  const inMib = (bytes: number): number => Math.round(bytes / MIB);
  return on === 'sim'
    ? { mainMib: inMib(simulator), podMib: null }
    : { mainMib: inMib(orchestrator), podMib: inMib(pod) };
}

/** Those with one significant digit, largest first. */
function roundNumbersBelow(bound: number): number[] {
  const all = [100_000, 10_000, 1000, 100].flatMap((unit) => [9, 8, 7, 6, 5, 4, 3, 2, 1].map((digit) => digit * unit));
  return all.filter((number) => number < bound);
}
