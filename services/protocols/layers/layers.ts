import type { Behaviour, CommonSettings, Message, Peer, Profile, Protocol } from '../plugin.js';
import { Cyclon } from './cyclon.js';
import { Dht } from './dht/dht.js';
import { Liveness } from './liveness.js';

/** A state machine that runs under a peer's protocol. It acts first, ends its round first, and gets its own messages. */
export interface LayerBehaviour {
  act(): void;
  receive(from: number, message: Message): void;
  endRound(): void;
  /** Called once the protocol has ended its round too. */
  afterRound?(behaviour: Behaviour): void;
  /** The profiles that it keeps for others. */
  stored?(): Iterable<Profile>;
  forget?(guest: number): void;
}

export interface Layer {
  readonly name: keyof typeof LAYERS;
  readonly schema: string;
  create(peer: Peer, settings: CommonSettings): LayerBehaviour;
}

/** By the key with which a protocol asks for one. */
const LAYERS = {
  sampling: { schema: 'import "cyclon.proto";', StateMachine: Cyclon },
  liveness: { schema: 'import "liveness.proto";', StateMachine: Liveness },
  dht: { schema: 'import "dht.proto";', StateMachine: Dht },
};

export type LayerOf<Name extends Layer['name']> = InstanceType<(typeof LAYERS)[Name]['StateMachine']>;

export const LAYER_NAMES = Object.keys(LAYERS) as Layer['name'][];

/** The layers that a protocol asks for, lowest first. */
export function layersOf(protocol: Protocol): Layer[] {
  return LAYER_NAMES.filter((name) => protocol[name] !== undefined).map((name) => {
    const { schema, StateMachine } = LAYERS[name];
    const create: Layer['create'] = (peer, settings) =>
      new StateMachine(peer, protocol[name]?.(settings) as never, settings.k);
    return { name, schema, create };
  });
}
