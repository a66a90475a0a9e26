import type { z } from 'zod';
import { assign, isSection, type Section } from '../foundation/dotted-keys.js';
import { InputError } from '../foundation/input-error.js';
import { KINDS, type Kind, type Registry } from '../host/plugins/registry.js';
import type { Backend } from '../run/job.js';
import { settingsOf } from '../scenario/plugin-settings.js';
import type { Experiment, experimentSchema } from '../scenario/schema.js';
import type { sweepKeys } from '../sweep/plan.js';
import { type ExperimentFile, readExperimentFile, settingsIn } from './experiment-file.js';
import type { Changes } from './options.js';

/** The settings of an experiment file, all optional. */
export type ExperimentDocument = z.input<typeof experimentSchema> & {
  $schema?: string;
  sweep?: z.input<typeof sweepKeys.sweep>;
};

/** A document, the path of a YAML or JSON file, or the name of a ready-made experiment. */
export type ExperimentSource = ExperimentDocument | string;

/** What the user asked for, not yet checked. It remembers where each setting came from. */
export class Draft {
  private constructor(
    readonly document: Section,
    /** The keys that were changed after the document was read. */
    readonly setKeys: readonly string[] = [],
    private readonly placeOf: ExperimentFile['placeOf'] = () => undefined,
    private readonly original: Section = document,
  ) {}

  static async of(source: ExperimentSource | Draft = {}, changes: Changes = {}): Promise<Draft> {
    const draft = await Draft.read(source);
    return Object.entries(changes).reduce((changed, [key, value]) => changed.with(key, value), draft);
  }

  private static async read(source: ExperimentSource | Draft): Promise<Draft> {
    if (source instanceof Draft) return source;
    if (typeof source === 'string') {
      const { document, placeOf } = await readExperimentFile(source);
      return new Draft(document, [], placeOf);
    }
    if (!isSection(source)) throw new InputError("expected an experiment's settings, file or name");
    return new Draft(settingsIn(source));
  }

  get isSweep(): boolean {
    return this.document.sweep !== undefined && this.document.sweep !== null;
  }

  /** The document, for a caller that takes one experiment. */
  get single(): Section {
    const { sweep: _, ...document } = this.document;
    if (!this.isSweep) return document;
    throw new InputError(
      'sweep: this takes one experiment; leave the sweep out with --set sweep=null, or from code call sweep()',
    );
  }

  with(dottedKey: string, value: unknown): Draft {
    const document = structuredClone(this.document);
    const key = dottedKey.trim().replace(/\[(\d+)\]/g, '.$1');
    assign(document, key, value);
    return new Draft(document, [...this.setKeys, key], this.placeOf, this.original);
  }

  /** Resolves the document, or a point of its sweep. Where that names another part, the old one's own settings go. */
  resolve(document: Section, backend: Backend): Promise<Experiment> {
    const sections = KINDS.filter((kind) => kind in document).map((kind) => [
      kind,
      this.withoutLeftovers(kind, document[kind], backend.registry),
    ]);
    return backend.resolve({ ...document, ...Object.fromEntries(sections) });
  }

  private withoutLeftovers(kind: Kind, section: unknown, registry: Registry): unknown {
    const original = this.original[kind];
    if (!isSection(section) || !isSection(original)) return section;
    const [before, now] = [original, section].map(({ name }) => registry.all(kind).find((part) => part.name === name));
    if (!before || !now) return section;
    const isLeftover = (key: string): boolean =>
      key in settingsOf(before) &&
      !(key in settingsOf(now)) &&
      section[key] === original[key] &&
      !this.setKeys.includes(`${kind}.${key}`);
    return Object.fromEntries(Object.entries(section).filter(([key]) => !isLeftover(key)));
  }

  /** Runs a check of the document, and adds the file and line to each setting that it refuses. */
  async check<T>(task: () => Promise<T>): Promise<T> {
    const withPlace = (line: string): string => {
      const [key] = line.split(/: | \(| needs /);
      const isFromFile = !this.setKeys.some((setKey) => `${key}.`.startsWith(`${setKey}.`));
      const place = isFromFile && this.placeOf(key);
      return place ? `${place}: ${line}` : line;
    };
    try {
      return await task();
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.message.split('\n').map(withPlace).join('\n')) : error;
    }
  }
}
