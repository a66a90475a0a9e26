import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ReleaseName } from '../backends/pods/launch/release.js';
import { MAX_PODS } from '../foundation/pods.js';

export type ReleaseOptions = ReleaseName;

export interface ExperimentOptions extends ReleaseOptions {
  readonly on: 'sim' | 'local' | 'cluster';
  readonly set?: readonly string[];
  readonly plugin?: readonly string[];
  readonly pods?: number;
}

export interface OutputOptions {
  readonly out?: string;
  readonly json?: boolean;
  readonly export?: boolean;
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= min && value <= max)) throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return value;
  };
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function withReleaseOptions(command: Command): Command {
  return command
    .option('--release <name>', 'the Helm release', 'kindred')
    .option('--namespace <name>', "its namespace (default: the kubeconfig's)")
    .option('--context <name>', "the kubeconfig's context (default: the current one)");
}

export function withExperimentOptions(command: Command): Command {
  const backends = new Option('--on <where>', 'where the peers run').choices(['sim', 'local', 'cluster']);
  command
    .addOption(backends.default('sim'))
    .option('--set <key=value>', 'change one setting, such as protocol.name=referral; repeatable', collect)
    .option(
      '--plugin <file>',
      'load a protocol, similarity, predictor or ranker from a JavaScript module; repeatable',
      collect,
    )
    .option('--pods <count>', 'how many pods host the peers in sim and local', wholeNumber(1, MAX_PODS));
  return withReleaseOptions(command);
}

export function withOutputOptions(command: Command): Command {
  return command
    .option('--out <dir>', 'where the result and its report go (default: a new folder in results/)')
    .option('--export', "also write the split, predictions, lists, each peer's metrics and the overlay, as CSV")
    .option('--json', 'print the result, alone, on standard output');
}
