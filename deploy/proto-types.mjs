// TypeScript types for the messages in a file of proto/. The generator that comes with @grpc/proto-loader cannot be
// used: these messages hold real profiles, which the codec turns into the wire's `Profile` and back.
import { readFileSync } from 'node:fs';
import protobuf from 'protobufjs';

const SCALARS = { bool: 'boolean', string: 'string', bytes: 'Uint8Array', Empty: 'object' };

const comment = (text, indent) => (text ? `${indent}/** ${text.replaceAll('\n', ' ')} */\n` : '');
const isMessage = (type) => /^[A-Z]/.test(type) && !(type in SCALARS);

function member({ name, type, repeated, map, partOf, comment: text }) {
  const value = isMessage(type) ? type : (SCALARS[type] ?? 'number');
  const whole = map ? `Readonly<Record<string, ${value}>>` : repeated ? `readonly ${value}[]` : value;
  // The parser puts an `optional` field into a oneof of its own.
  return `${comment(text, '  ')}  readonly ${name}${partOf ? `?: ${whole} | null` : `: ${whole}`};\n`;
}

/** `foreignModule` exports the message types that the file uses and does not declare. */
export function protoTypes(file, foreignModule) {
  const source = readFileSync(new URL(`../proto/${file}`, import.meta.url), 'utf8');
  const { root } = protobuf.parse(source, { alternateCommentMode: true });
  const types = root
    .lookup('kindred')
    .nestedArray.filter((type) => type instanceof protobuf.Type && type.fieldsArray.length > 0);
  const used = new Set(types.flatMap(({ fieldsArray }) => fieldsArray.map(({ type }) => type)));
  const foreign = [...used].filter((name) => isMessage(name) && !types.some((type) => type.name === name)).sort();
  const imports = foreign.length > 0 ? `import type { ${foreign.join(', ')} } from '${foreignModule}';\n` : '';
  return [
    `// Generated from proto/${file} by \`npm run generate\`.\n${imports}`,
    ...types.map(
      (type) =>
        `${comment(type.comment, '')}export interface ${type.name} {\n${type.fieldsArray.map(member).join('')}}\n`,
    ),
  ].join('\n');
}
