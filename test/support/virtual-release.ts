/** The real orchestrator and peer pods, in a virtual world. */
import { pino } from 'pino';
import { ControlRpc } from '../../services/backends/pods/control/control-rpc.js';
import { HEARTBEAT_MS } from '../../services/backends/pods/control/messages.js';
import { Directory } from '../../services/backends/pods/fleet/directory.js';
import { watchMemory } from '../../services/backends/pods/peer/memory-watch.js';
import { Pod } from '../../services/backends/pods/peer/pod.js';
import { readInputs } from '../../services/data/read-inputs.js';
import { unguarded } from '../../services/host/plugins/guard.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { Archive } from '../../services/orchestrator/archive.js';
import { RunExecutor } from '../../services/orchestrator/run-executor.js';
import { isOver } from '../../services/orchestrator/run-record.js';
import { RunStore } from '../../services/orchestrator/run-store.js';
import { Scheduler } from '../../services/orchestrator/scheduler.js';
import { encodeSubmission } from '../../services/orchestrator/submission.js';
import { assembleResult } from '../../services/run/journal.js';
import { VirtualProcess, World } from './virtual-world.js';

const REPLACEMENT_MS = 2000;
const MEMORY_BYTES = 2 ** 34;

export class VirtualRelease {
  registry = new Registry();
  build = 'build';
  /** By pod: its latest process. */
  pods = [];
  logged = [];
  memory = watchMemory(MEMORY_BYTES);
  #incarnations = new Map();

  constructor({ seed = 1, pods = 3, demo } = {}) {
    this.world = new World(seed);
    this.settings = { pods, demo };
  }

  async start() {
    for (let pod = 0; pod < this.settings.pods; pod++) this.startPod(pod);
    await this.world.settled(this.#startOrchestrator());
    return this;
  }

  startPod(ordinal) {
    const process = new VirtualProcess(this.world);
    const { clock } = process;
    const self = { pod: ordinal, incarnation: `process-${this.#incarnations.size}` };
    const dial = (target) => this.#link(process, target);
    const pod = new Pod({ self, clock, dial, memory: this.memory, registry: this.registry, guard: unguarded });
    const rpc = new ControlRpc(process.transport, process.openBlobs, clock);
    const heartbeat = { ...self, startedAtMs: clock.nowMs(), build: this.build, memoryBytes: MEMORY_BYTES };
    const beat = () => {
      rpc.announce(heartbeat);
      clock.after(HEARTBEAT_MS, beat);
    };
    rpc.serve(self, (run, command) => pod.obey(run, command));
    beat();
    this.pods[ordinal] = Object.assign(process, { pod });
    this.#incarnations.set(self.incarnation, process);
  }

  killPod(ordinal, { returnsMs = REPLACEMENT_MS, death = { cause: 'was deleted' } } = {}) {
    if (!this.pods[ordinal].isAlive) return;
    Object.assign(this.pods[ordinal], { isAlive: false, death });
    if (returnsMs < Infinity) this.world.after(returnsMs, () => this.startPod(ordinal));
  }

  killOrchestrator(awayMs = REPLACEMENT_MS) {
    if (!this.orchestrator.isAlive) return;
    this.orchestrator.isAlive = false;
    this.world.after(awayMs, () => this.#startOrchestrator());
  }

  async submit(document, id = 'run', labels = {}) {
    const experiment = this.scheduler.resolve(document);
    const submission = encodeSubmission({ experiment, inputs: await readInputs(experiment) });
    await this.world.settled(this.scheduler.submit(id, 'user', submission, labels));
  }

  untilRound(round, id = 'run') {
    return this.world.until(() => this.archive.get(id).roundsDone >= round);
  }

  /** Waits for a run's end, and folds what was stored of it. */
  async result(id = 'run') {
    await this.world.until(() => this.orchestrator.isAlive && isOver(this.archive.get(id)));
    const store = new RunStore(new VirtualProcess(this.world).openBlobs);
    return assembleResult(await this.world.settled(store.entries(id, 0, Infinity)));
  }

  async #startOrchestrator() {
    const process = new VirtualProcess(this.world);
    const { clock } = process;
    this.orchestrator = process;
    const log = pino({ base: undefined }, { write: (line) => this.logged.push(JSON.parse(line)) });
    const rpc = new ControlRpc(process.transport, process.openBlobs, clock);
    const keeper = {
      memoryAdvice: 'raise the limit',
      kill: async (pod) => this.killPod(pod),
      deathOf: async ({ incarnation }) => this.#incarnations.get(incarnation).death,
      whyAbsent: async (pod) => (this.pods[pod].isAlive ? undefined : 'does not exist'),
    };
    const pods = { rpc, directory: new Directory(rpc, this.build), keeper };
    const archive = await Archive.recover(new RunStore(process.openBlobs));
    const executor = new RunExecutor(pods, archive, this.registry, unguarded, log);
    Object.assign(this, { archive, scheduler: new Scheduler(executor, archive, { ...this.settings, clock, log }) });
    void this.scheduler.work();
  }

  #link(from, target) {
    const to = this.#incarnations.get(target.incarnation);
    const batches = [];
    return {
      target,
      queuedBytes: 0,
      enqueue(header, envelope, eventSeed, delayMs) {
        if (batches.at(-1)?.epoch !== header.epoch)
          batches.push({ ...header, envelopes: [], eventSeeds: [], delaysMs: [] });
        batches.at(-1).envelopes.push(envelope);
        batches.at(-1).eventSeeds.push(eventSeed);
        batches.at(-1).delaysMs.push(delayMs);
        return true;
      },
      flush() {
        for (const batch of batches.splice(0)) from.reach(to, () => to.pod.session?.receive(batch));
      },
      close() {},
    };
  }
}
