/** Nested settings, addressed by keys such as `protocol.ttl`. */
import { InputError } from './input-error.js';

const RESERVED_KEYS = ['__proto__', 'constructor', 'prototype'];

export type Section = Record<string, unknown>;

export function isSection(value: unknown): value is Section {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Nested settings as dotted keys and their values. A list or an empty section is one value. */
export function flatten(section: Section): [string, unknown][] {
  return Object.entries(section).flatMap(([key, value]): [string, unknown][] =>
    isSection(value) && Object.keys(value).length > 0
      ? flatten(value).map(([below, leaf]) => [`${key}.${below}`, leaf])
      : [[key, value]],
  );
}

export function settingText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/** The keys whose values are not the same in all of them. */
export function differingKeys(all: readonly Section[]): string[] {
  const keys = new Set(all.flatMap((settings) => Object.keys(settings)));
  return [...keys].filter((key) => new Set(all.map((settings) => settingText(settings[key]))).size > 1);
}

/** Sets a value at a key such as `churn.kills.0.round`, making the sections and lists on the way. */
export function assign(document: Section, dottedKey: string, value: unknown): void {
  const keys = dottedKey.split('.');
  const refuse = (cause: string): InputError => new InputError(`${dottedKey}: ${cause}`);
  if (keys.some((key) => key === '' || RESERVED_KEYS.includes(key))) throw refuse('no setting has such a name');
  let parent: unknown = document;
  for (const [depth, key] of keys.entries()) {
    const [above, rest] = [keys.slice(0, depth).join('.'), keys.slice(depth).join('.')];
    if (Array.isArray(parent)) {
      if (!isIndex(key) || Number(key) > parent.length) {
        throw refuse(`${above} is a list, so an index from 0 to ${parent.length} must follow it`);
      }
    } else if (!isSection(parent)) {
      throw refuse(`${above} is ${JSON.stringify(parent)}, so there is nothing to set below it`);
    }
    const section = parent as Section;
    // A sweep's own keys may hold dots.
    if (rest === key || Object.hasOwn(section, rest)) {
      section[rest] = structuredClone(value);
      return;
    }
    if (!Object.hasOwn(section, key) || section[key] === null) section[key] = isIndex(keys[depth + 1]) ? [] : {};
    parent = section[key];
  }
}

function isIndex(key: string): boolean {
  return /^(0|[1-9]\d*)$/.test(key);
}
