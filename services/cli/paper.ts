import { readyMadePath } from '../library/experiment-file.js';
import { paperReport } from '../report/paper/paper-report.js';
import { VARIANTS } from '../report/paper/variants.js';
import { experimentSchema } from '../scenario/schema.js';
import { readDraft } from './request.js';
import { runSweep, type StudyOptions } from './sweep.js';

export async function paperCommand(options: StudyOptions & { seeds?: number }): Promise<void> {
  const seeds = options.seeds === undefined ? [] : [`sweep.seeds=${options.seeds}`];
  const set = ['data.source=ml-100k', ...seeds, ...(options.set ?? [])];
  const draft = await readDraft(readyMadePath('paper'), { ...options, set });
  // Ratings arrive until the last round, however many rounds are asked for.
  const { data: rounds } = experimentSchema.shape.rounds.safeParse(draft.document.rounds);
  await runSweep(draft.with(`sweep.variants.${VARIANTS.accumulating}.data.revealRounds`, rounds), options, paperReport);
}
