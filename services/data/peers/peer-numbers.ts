import { InputError } from '../../foundation/input-error.js';
import type { Dataset } from '../inputs.js';
import { parseId, plainId } from '../table/cells.js';
import { quoted } from '../table/form.js';

/** Turns the user ids in an edge list or a trace into peer ids. */
export class PeerNumbers {
  /** Null for a user that `data.users` left out. */
  private readonly peers = new Map<string, number | null>();

  constructor(
    private readonly dataset: Dataset,
    sourceUserIds: readonly string[],
  ) {
    for (const id of sourceUserIds) this.peers.set(id, null);
    for (const [peer, id] of dataset.userIds.entries()) this.peers.set(id, peer);
  }

  get count(): number {
    return this.dataset.userIds.length;
  }

  isUser(cell: string): boolean {
    return this.peers.has(plainId(cell));
  }

  /** Null for a user that is not in the sample. */
  peerOf(cell: string): number | null {
    const peer = this.peers.get(this.peers.has(cell) ? cell : parseId(cell, 'user'));
    if (peer !== undefined) return peer;
    const { name, userIds } = this.dataset;
    const span = `${quoted(userIds[0])} to ${quoted(userIds[userIds.length - 1])}`;
    throw new InputError(`${name} has no user ${quoted(cell)}; its peers run from ${span}`);
  }
}
