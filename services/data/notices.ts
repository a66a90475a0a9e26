import { basename } from 'node:path';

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
