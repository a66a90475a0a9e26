/** Processes on one virtual clock, joined by a seeded, faulty network in the place of NATS and gRPC. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Random } from '../../services/foundation/random.js';

const DAY_MS = 86_400_000;

export class World {
  nowMs = 0;
  /** The chance that a message through the transport is lost. */
  loss = 0;
  isNatsUp = true;
  outages = [];
  /** Called with each message through the transport. */
  onSend = () => {};
  stores = new Map();
  subscriptions = [];
  #tasks = [];

  constructor(seed = 1) {
    this.random = new Random(seed, 'world');
  }

  after(delayMs, run) {
    const task = { dueMs: this.nowMs + Math.max(0, delayMs), run };
    this.#tasks.splice(this.#tasks.findLastIndex(({ dueMs }) => dueMs <= task.dueMs) + 1, 0, task);
    return () => {
      task.run = undefined;
    };
  }

  async until(isDone) {
    await nextTurn();
    while (!isDone()) {
      if (this.#tasks.length === 0 || this.nowMs > DAY_MS) throw new Error('it never happened');
      const { dueMs, run } = this.#tasks.shift();
      if (run === undefined) continue;
      this.nowMs = dueMs;
      run();
      await nextTurn();
    }
  }

  async settled(promise) {
    let isSettled = false;
    promise.catch(() => {}).then(() => (isSettled = true));
    await this.until(() => isSettled);
    return promise;
  }

  pass(ms) {
    return this.settled(new Promise((resolve) => this.after(ms, resolve)));
  }

  restartNats(awayMs) {
    if (!this.isNatsUp) return;
    this.isNatsUp = false;
    this.after(awayMs, () => {
      this.isNatsUp = true;
      this.outages.push({ seconds: awayMs / 1000, wasRestart: true });
    });
  }
}

/** Once killed, it hears nothing more, so whatever it awaits never ends. */
export class VirtualProcess {
  isAlive = true;
  #frozenUntilMs = 0;
  #lastArrivalMs = 0;

  constructor(world) {
    this.world = world;
    this.clock = { nowMs: () => world.nowMs, busyMs: () => 0, after: (delayMs, task) => this.#after(delayMs, task) };
    this.transport = {
      get isConnected() {
        return world.isNatsUp;
      },
      isClosed: false,
      outages: world.outages,
      subscribe: (subject, listener) => world.subscriptions.push({ subject, listener, owner: this }),
      publish: (subject, bytes) => this.#publish(subject, bytes),
      request: (subject, bytes, timeoutMs) =>
        new Promise((resolve) => {
          const cancel = this.#after(timeoutMs, resolve);
          this.#publish(subject, bytes, (answer) => {
            cancel();
            resolve(answer);
          });
        }),
    };
  }

  freeze(forMs) {
    this.#frozenUntilMs = Math.max(this.#frozenUntilMs, this.world.nowMs + forMs);
  }

  /** Runs a task in another process a moment later, after all that this one has sent before. */
  reach(other, task) {
    if (!this.isAlive) return;
    const { world } = this;
    this.#lastArrivalMs = Math.max(this.#lastArrivalMs, world.nowMs + world.random.below(4));
    other.#after(this.#lastArrivalMs - world.nowMs, task);
  }

  openBlobs = (name) => {
    const { world } = this;
    if (!world.stores.has(name)) world.stores.set(name, new Map());
    const values = world.stores.get(name);
    const moment = () => new Promise((resolve) => this.#after(world.isNatsUp ? 1 : 200, resolve));
    const call =
      (effect) =>
      async (...args) => {
        do await moment();
        while (!world.isNatsUp);
        const value = effect(...args);
        await moment();
        return value;
      };
    const matching = (pattern) => [...values.keys()].filter((key) => new RegExp(`^${pattern}$`).test(key));
    return {
      put: call((key, bytes) => void values.set(key, Buffer.from(bytes))),
      get: call((key) => values.get(key)),
      keys: call((pattern) => matching(pattern.replaceAll('*', '[^.]+'))),
      delete: call((key) => matching(`${key}(\\..*)?`).map((match) => values.delete(match))),
      clear: call(() => values.clear()),
    };
  };

  #after(delayMs, task) {
    const run = () => {
      const frozenMs = this.#frozenUntilMs - this.world.nowMs;
      if (frozenMs > 0) cancel = this.world.after(frozenMs, run);
      else if (this.isAlive) task();
    };
    let cancel = this.world.after(delayMs, run);
    return () => cancel();
  }

  #carry(other, task) {
    const { world } = this;
    if (world.isNatsUp && world.random.next() >= world.loss) this.reach(other, task);
  }

  #publish(subject, bytes, onAnswer) {
    for (const { listener, owner } of this.world.subscriptions.filter((it) => it.subject === subject)) {
      this.#carry(owner, () => listener(bytes, (answer) => owner.#carry(this, () => onAnswer(answer))));
    }
    this.world.onSend(subject);
  }
}
