import { readFileSync } from 'node:fs';
import protobuf from 'protobufjs';
import { packagePath } from '../foundation/package.js';

export function readProto(...path: string[]): string {
  return readFileSync(packagePath('proto', ...path), 'utf8');
}

/** Parses proto3 sources into one namespace with `Profile`. They may import the files in one folder of proto/. */
export function parseSchema(sources: readonly string[], folder = 'protocols'): protobuf.Root {
  const root = new protobuf.Root();
  const imported = new Set<string>();
  const add = (source: string): void => {
    const declared = /^\s*syntax\s*=/m.test(source) ? source : `syntax = "proto3"; ${source}`;
    for (const file of protobuf.parse(declared, root).imports ?? []) {
      if (imported.has(file)) continue;
      imported.add(file);
      add(readProto(folder, file));
    }
  };
  for (const source of [readProto('profile.proto'), ...sources]) add(source);
  root.resolveAll();
  return root;
}

/** The messages declared at the top of a schema or of its packages, in order. */
export function messageTypes(namespace: protobuf.NamespaceBase): protobuf.Type[] {
  return namespace.nestedArray.flatMap((member) => {
    if (member instanceof protobuf.Type) return isProfile(member) ? [] : [member];
    return member instanceof protobuf.Namespace ? messageTypes(member) : [];
  });
}

export function isProfile(type: protobuf.ReflectionObject | null): boolean {
  return type?.name === 'Profile' && type.parent instanceof protobuf.Root;
}
