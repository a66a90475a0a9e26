// Only compiled: what a typed program may write, and what it may not.
import { type ExperimentDocument, protocols, type Result, recommend, run, similarities } from 'kindred';
import damped from './typed-predictor.mjs';

const document: ExperimentDocument = { protocol: { name: 'mine', k: 5 }, churn: { kills: [{ round: 2 }] } };
const plugins = [damped, { ...protocols.referral, name: 'mine' }, { ...similarities.pearson, name: 'mine' }, 'a.mjs'];
const result: Result = await run(document, { on: 'sim', plugins, onRound: ({ mae }) => mae?.toFixed(4) });
await run(result.experiment);
(await recommend({ user: 1 })).items[0].title.trim();
(await recommend('churn', { users: [1, 2] }))[0].fallback?.trim();

// @ts-expect-error: a misspelt setting
await run({ data: { user: 50 } });
// @ts-expect-error: a setting of the wrong type
await run({ rounds: '3' });
// @ts-expect-error: no such back end
await run({}, { on: 'cloud' });
