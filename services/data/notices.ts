import { basename } from 'node:path';
import { formatCount } from './limits.js';

/** What reading has to say. A notice stays with the run's result; a progress line is only shown. */
export class Notices {
  readonly kept: string[] = [];

  constructor(readonly progress: (line: string) => void = () => {}) {}

  /** The file's folder is left out, since results are shared and must not differ between machines. */
  add(path: string, text: string): void {
    const notice = `${basename(path)}: ${text}`;
    this.kept.push(notice);
    this.progress(notice);
  }
}

const MAX_LISTED = 5;

/** The first few of a list, so that no file can make a notice long. */
export function listed(entries: readonly string[], most: number = MAX_LISTED): string {
  const more = entries.length > most ? ` and ${formatCount(entries.length - most)} more` : '';
  return entries.slice(0, most).join(', ') + more;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
