import { fstatSync } from 'node:fs';
import { hasDelays, secondAt } from '../report/network.js';
import { networkProgressText, progressText } from '../report/terminal.js';
import type { JobListener } from '../run/job.js';
import type { Entry } from '../run/journal.js';
import type { Round } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';

const BAR_WIDTH = 14;
const CLEAR_LINE = '\r\u001b[K';

const shownLines = new Set<string>();

/** The notices that a reader of standard output has not seen, as one who also sees standard error has. */
export function unseen(notices: readonly string[]): string[] {
  const [out, error] = [process.stdout, process.stderr].map(({ fd }) => fstatSync(fd));
  const isOneStream = out.dev === error.dev && out.ino === error.ino;
  return notices.filter((notice) => !(isOneStream && shownLines.has(notice)));
}

function inSeconds(second: number | null | undefined): string {
  return typeof second === 'number' ? ` (${second} s)` : '';
}

/** Shows a run on standard error: a bar on a terminal, else a line for each evaluated round. */
export class Progress implements JobListener {
  private experiment: Experiment | undefined;
  private evaluated: Round | undefined;

  constructor(readonly signal: AbortSignal) {}

  readonly onNotice = (line: string): void => {
    shownLines.add(line);
    process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${line}\n`);
  };

  /** What a plug-in prints must not end up in `--json`. */
  readonly onOutput = (text: string): void => {
    process.stderr.write(text);
  };

  readonly onEntry = ({ summary, round, events = [], incidents = [] }: Entry): void => {
    if (summary?.experiment) this.experiment = summary.experiment;
    else if (summary?.status && process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
    for (const event of events) {
      const pods = event.pods.length > 0 ? ` (${event.pods.map((pod) => `pod ${pod}`).join(', ')})` : '';
      this.onNotice(
        `round ${event.round}${inSeconds(event.second)}: ${event.planned ? '' : 'unplanned '}${event.kind} of ${event.peers} peers${pods}${event.cause ? `, which ${event.cause}` : ''}`,
      );
    }
    for (const incident of incidents) this.onNotice(`round ${incident.round}: ${incident.text}`);
    if (round && this.experiment) this.show(round, this.experiment);
  };

  private show(round: Round, experiment: Experiment): void {
    if (round.evaluatedPeers !== null) this.evaluated = round;
    const quality = progressText(this.evaluated ?? round) + networkProgressText(round, hasDelays({ experiment }));
    const time = inSeconds(secondAt({ experiment }, round.round));
    const line = `round ${round.round}/${experiment.rounds}${time}  ${round.online} online  ${quality}`;
    if (process.stderr.isTTY) {
      const bar = '█'.repeat(Math.round((BAR_WIDTH * round.round) / experiment.rounds)).padEnd(BAR_WIDTH, '░');
      process.stderr.write(CLEAR_LINE + `${bar} ${line}`.slice(0, (process.stderr.columns || 80) - 1));
    } else if (round === this.evaluated) {
      this.onNotice(line);
    }
  }
}
