import { paperReport } from '../report/paper/paper-report.js';
import { VARIANTS } from '../report/paper/variants.js';
import { experimentSchema } from '../scenario/schema.js';
import { assign } from '../sweep/dotted-keys.js';
import { readRequest } from './experiment-document.js';
import { readyMadePath } from './experiment-file.js';
import { runSweep, type SweepOptions } from './sweep.js';

export async function paperCommand(options: SweepOptions & { seeds?: number }): Promise<void> {
  const seeds = options.seeds === undefined ? [] : [`sweep.seeds=${options.seeds}`];
  const set = ['data.source=ml-100k', ...seeds, ...(options.set ?? [])];
  const request = await readRequest(readyMadePath('paper'), { ...options, set });
  // Ratings arrive until the last round, however many rounds are asked for.
  const { data: rounds } = experimentSchema.shape.rounds.safeParse(request.document.rounds);
  assign(request.document, `sweep.variants.${VARIANTS.accumulating}.data.revealRounds`, rounds);
  await runSweep(request, options, paperReport);
}
