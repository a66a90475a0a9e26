import { mix, Random } from '../../foundation/random.js';
import { BestFirst } from '../../recommender/best-first.js';
import { clipped, ratingOf } from '../../recommender/profile.js';
import type { Behaviour, Peer, PeerRandom, Protocol } from '../plugin.js';
import { type ItemRows, Model, type ModelSettings } from './model.js';

type MfMessage = ItemRows | { readonly type: 'ItemRowsRequest' };

export interface GossipMfSettings extends ModelSettings {
  readonly rowShare: number;
  readonly taste: number;
}

/** A peer that nobody has pushed to for this long asks for rows, which is all that a guest ever gets. */
const PATIENT_ROUNDS = 3;
/** Keeps a message well within what one may weigh. */
const MAX_WEIGHTS_SENT = 300_000;

/** The model changes only at the round's end, so what a peer pushes never depends on who acted first. */
class LearningPeer implements Behaviour<MfMessage> {
  private readonly model: Model;
  private readonly rowsSent: number;
  private inbox: { readonly from: number; readonly rows: ItemRows }[] = [];
  private isKnown = false;
  private asked: number[] = [];

  constructor(
    private readonly peer: Peer<MfMessage>,
    private readonly settings: GossipMfSettings,
  ) {
    const { itemCount, scale, random, profile } = peer;
    this.rowsSent = Math.ceil(Math.min(settings.rowShare * itemCount, MAX_WEIGHTS_SENT / (settings.rank + 1)));
    this.model = new Model(itemCount, scale, settings, random);
    this.model.train(profile);
  }

  act(): void {
    const { peer } = this;
    for (const id of peer.randomPeers(1)) peer.send(id, this.someRows(peer.random));
    this.asked = this.isKnown || peer.round <= PATIENT_ROUNDS ? [] : peer.randomPeers(PATIENT_ROUNDS);
    for (const id of this.asked) peer.send(id, { type: 'ItemRowsRequest' });
  }

  receive(from: number, message: MfMessage): void {
    const { peer } = this;
    if (message.type === 'ItemRowsRequest') {
      // Not the peer's own stream, whose draws would depend on who asked first.
      peer.send(from, this.someRows(new Random(peer.id, 'rows', from, peer.round)));
    } else if (message.weights.length === message.items.length * (this.settings.rank + 1)) {
      // A role with another rank has rows that mean nothing here.
      this.inbox.push({ from, rows: message });
    }
  }

  endRound(): void {
    this.inbox.sort((a, b) => a.from - b.from || a.rows.items.reduce(mix, 0) - b.rows.items.reduce(mix, 0));
    for (const { from, rows } of this.inbox.splice(0)) {
      this.model.merge(rows);
      this.model.train(this.peer.profile);
      this.isKnown ||= !this.asked.includes(from);
    }
  }

  profileChanged(): void {
    this.model.train(this.peer.profile);
  }

  /** The others end no round while a guest is here, so its rows have not been merged. */
  forget(guest: number): void {
    this.inbox = this.inbox.filter(({ from }) => from !== guest);
  }

  predict(items: readonly number[]): (number | undefined)[] {
    return items.map((item) => (this.model.has(item) ? this.model.predict(item) : undefined));
  }

  /**
   * Predicted ratings alone put obscure items first. Peers send the rows of their own items first, so how often a row
   * has come tells how popular its item is, for no more bytes. On implicit feedback that is all there is to go by.
   */
  rank(count: number): number[] {
    const { model } = this;
    const { itemCount, scale, profile } = this.peer;
    const weight = scale.max > scale.min ? this.settings.taste / (scale.max - scale.min) : 0;
    const best = new BestFirst(count + profile.items.length);
    for (let item = 0; item < itemCount; item++) {
      const arrivals = model.arrivalsOf(item);
      if (arrivals > 0) best.offer(item, Math.log(arrivals) + weight * clipped(model.predict(item), scale));
    }
    return best.ids.filter((item) => ratingOf(profile, item) === undefined).slice(0, count);
  }

  stored(): ArrayBufferView[] {
    return [this.model.rows];
  }

  /** The rows of its own items in random order, and then random others that it has. */
  private someRows(random: PeerRandom): ItemRows {
    const { model, rowsSent } = this;
    const { itemCount, profile } = this.peer;
    const chosen = drawn(profile.items, rowsSent, random);
    if (chosen.length === rowsSent) return model.extract(chosen);
    // Drawing from the whole catalogue without replacement costs little once most rows are there.
    const pool = poolOf(itemCount, profile.items);
    for (let left = pool.length; left > 0 && chosen.length < rowsSent; ) {
      const place = random.below(left--);
      if (model.has(pool[place])) chosen.push(pool[place]);
      pool[place] = pool[left];
    }
    return model.extract(chosen);
  }
}

let allItems = new Uint32Array(0);
let scratch = new Uint32Array(0);

/** Every item but the rated ones, in a buffer that the next call reuses. */
function poolOf(itemCount: number, rated: Uint32Array): Uint32Array {
  if (allItems.length !== itemCount) {
    allItems = Uint32Array.from({ length: itemCount }, (_, item) => item);
    scratch = new Uint32Array(itemCount);
  }
  scratch.set(allItems);
  let length = itemCount;
  for (let i = rated.length - 1; i >= 0; i--) scratch[rated[i]] = scratch[--length];
  return scratch.subarray(0, length);
}

function drawn(items: Uint32Array, count: number, random: PeerRandom): number[] {
  const all: number[] = [];
  for (let i = 0; i < items.length; i++) all.push(items[i]);
  return random.sample(all, count);
}

/** Gossip learning (Hegedűs, Danner and Jelasity, 2019): peers average and train item factors, and send no ratings. */
export const gossipMf: Protocol<GossipMfSettings, MfMessage> = {
  kind: 'protocol',
  name: 'gossip-mf',
  schema: 'import "gossip-mf.proto";',
  settings: {
    rank: { default: 5, min: 1, max: 100, integer: true, description: 'How many factors a user or an item has' },
    learningRate: { default: 0.01, min: 0.000001, max: 1, description: 'The size of a step of training' },
    regularization: { default: 0.1, min: 0, max: 10, description: 'How strongly training shrinks the factors' },
    passes: {
      default: 10,
      min: 1,
      max: 1000,
      integer: true,
      description: 'How often a peer goes through its ratings after each merge',
    },
    rowShare: { default: 0.1, min: 0.0001, max: 1, description: 'The share of the item rows in one message' },
    taste: {
      default: 2,
      min: 0,
      max: 1000,
      description: "How much the predicted rating counts in a list, beside how often an item's row has come",
    },
  },
  hops: () => 1,
  sampling: () => ({ viewSize: 20, shuffleLength: 5 }),
  create: (peer, settings) => new LearningPeer(peer, settings),
};
