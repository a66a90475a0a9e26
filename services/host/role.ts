import type { Choice } from '../foundation/setting.js';
import { type Layer, layersOf } from '../protocols/layers/layers.js';
import type { CommonSettings, Protocol } from '../protocols/plugin.js';
import { Catalogue } from '../wire/catalogue.js';
import { schemasOf } from './plugins/extend.js';

export type ProtocolSettings = Choice & CommonSettings;

/** The route of a message that goes to the protocol itself, and not to one of its layers. */
export const TO_PROTOCOL = -1;

/** All the messages of a run with these protocols, their layers' too. */
export function catalogueOf(protocols: readonly Protocol[]): Catalogue {
  const schemas = protocols.flatMap((protocol) => [protocol, ...layersOf(protocol)].flatMap(schemasOf));
  return new Catalogue([...new Set(schemas)]);
}

export function countersOf(protocols: readonly Protocol[]): string[] {
  return [...new Set(protocols.flatMap(({ counters = {} }) => Object.keys(counters)))];
}

export function hopsOf(protocol: Protocol, settings: ProtocolSettings): number {
  return protocol.hops?.(settings) ?? settings.ttl;
}

export function thresholdOf(protocol: Protocol, settings: ProtocolSettings): number | undefined {
  const threshold = protocol.threshold?.(settings) ?? settings.threshold;
  return typeof threshold === 'number' ? threshold : undefined;
}

/** What some of a run's peers do: a protocol with its settings and layers. */
export class Role {
  readonly layers: readonly Layer[];
  readonly hops: number;
  /** By message type, the layer that handles it. A type that only another role knows has no route. */
  readonly routes = new Map<string, number>();
  /** Whether every message of the run goes to the protocol, so that none need be looked up. */
  readonly takesAll: boolean;
  /** The same as a list, since comparing a few names takes less time than a look-up. */
  private readonly types: readonly string[];
  private readonly routeByPlace: readonly number[];

  constructor(
    readonly protocol: Protocol,
    readonly settings: ProtocolSettings,
    catalogue: Catalogue,
  ) {
    this.layers = layersOf(protocol);
    this.hops = hopsOf(protocol, settings);
    for (const [place, owner] of [protocol, ...this.layers].entries()) {
      for (const name of new Catalogue(schemasOf(owner)).names) this.routes.set(name, TO_PROTOCOL + place);
    }
    this.takesAll = this.layers.length === 0 && this.routes.size === catalogue.kinds.length;
    this.types = [...this.routes.keys()];
    this.routeByPlace = [...this.routes.values()];
  }

  routeOf(type: string): number | undefined {
    const { types } = this;
    for (let place = 0; place < types.length; place++) if (types[place] === type) return this.routeByPlace[place];
    return undefined;
  }
}
