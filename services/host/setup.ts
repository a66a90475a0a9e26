import type { Recommender } from '../recommender/recommender.js';
import type { Catalogue } from '../wire/catalogue.js';
import type { HostSettings } from './contract.js';
import { Audit } from './plugins/audit.js';
import type { Registry } from './plugins/registry.js';
import { catalogueOf, countersOf, Role, TO_PROTOCOL } from './role.js';

/** The code that a run's settings name, ready to run on one host. */
export interface Setup {
  readonly settings: HostSettings;
  readonly roles: readonly Role[];
  readonly catalogue: Catalogue;
  readonly counters: readonly string[];
  readonly recommender: Recommender;
  /** Only where a plug-in takes part. The built-ins pass it in their tests. */
  readonly audit: Audit | undefined;
}

export function setUp(settings: HostSettings, registry: Registry): Setup {
  const protocols = settings.protocols.map(({ name }) => registry.get('protocol', name));
  const catalogue = catalogueOf(protocols);
  const roles = protocols.map((protocol, role) => new Role(protocol, settings.protocols[role], catalogue));
  const layerRoutes = roles.flatMap(({ routes }) => [...routes]).filter(([, route]) => route !== TO_PROTOCOL);
  const hasPlugin = protocols.some((it) => !registry.isBuiltIn(it)) || registry.hasPluginRecommender(settings);
  const layerMessages = new Set(layerRoutes.map(([type]) => type));
  const audit = hasPlugin ? new Audit(catalogue, settings, layerMessages) : undefined;
  return {
    settings,
    roles,
    catalogue,
    counters: countersOf(protocols),
    recommender: registry.recommender(settings),
    audit,
  };
}
