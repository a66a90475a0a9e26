import { z } from 'zod';
import { MAX_PEERS } from '../foundation/fields.js';
import { InputError } from '../foundation/input-error.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { ProtocolSettings } from '../host/role.js';

/** The role of the peers that are given no other. */
const DEFAULT_ROLE = 'default';
const MAX_ROLES = 20;

export const roleSchema = z.strictObject({
  share: z.number().min(0).max(1).describe('How many peers have this role, as a share of the users'),
  users: z
    .boolean()
    .default(true)
    .describe('Whether they are drawn from the users, or are extra peers with no ratings'),
  protocol: z
    .looseObject({ name: z.string().optional() })
    .default({})
    .describe("What they run, where it differs from the experiment's `protocol`"),
});

export const rolesSchema = z
  .record(z.string(), roleSchema.nullable())
  .default({})
  .describe('Named shares of the peers that run another protocol or other settings; null leaves one out');

export interface RoleSettings {
  readonly share: number;
  readonly users: boolean;
  readonly protocol: ProtocolSettings;
}

interface RolePlan {
  readonly seed: number;
  readonly protocol: ProtocolSettings;
  readonly roles: Readonly<Record<string, RoleSettings>>;
}

/** A role's number is its place here and in `protocolsOf`. */
export function roleNames({ roles }: RolePlan): string[] {
  return [DEFAULT_ROLE, ...Object.keys(roles)];
}

export function protocolsOf({ protocol, roles }: RolePlan): ProtocolSettings[] {
  return [protocol, ...Object.values(roles).map((role) => role.protocol)];
}

/** The role of each peer: the users first, then the extra peers. A larger share keeps the users of a smaller one. */
export function assignRoles({ seed, roles }: RolePlan, users: number): number[] {
  const roleOf = new Array<number>(users).fill(0);
  const drawn = Object.keys(roles).length === 0 ? [] : new Random(seed, 'roles').shuffled(range(users));
  let sharesBefore = 0;
  for (const [place, role] of Object.values(roles).entries()) {
    if (role.users) {
      const [from, to] = [sharesBefore, sharesBefore + role.share].map((share) => Math.round(share * users));
      for (const user of drawn.slice(from, to)) roleOf[user] = place + 1;
      sharesBefore += role.share;
    } else {
      for (let left = Math.round(role.share * users); left > 0; left--) roleOf.push(place + 1);
    }
  }
  if (roleOf.length > MAX_PEERS) throw new InputError(`roles: with the extra ones, there are over ${MAX_PEERS} peers`);
  return roleOf;
}

export function* contradictionsOfRoles({ roles }: RolePlan): Generator<string> {
  const names = Object.keys(roles);
  for (const name of names.filter((each) => each === DEFAULT_ROLE || !/^[a-z][\w-]{0,39}$/i.test(each))) {
    yield `roles.${name}: a role's name is up to 40 letters, digits, - and _, starts with a letter, and is not "${DEFAULT_ROLE}"`;
  }
  if (names.length > MAX_ROLES) yield `roles: there are more than ${MAX_ROLES}`;
  const ofUsers = Object.values(roles).reduce((sum, { share, users }) => sum + (users ? share : 0), 0);
  if (ofUsers > 1 + 1e-9) yield 'roles: the shares that are drawn from the users add up to more than 1';
}
