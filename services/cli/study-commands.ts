import type { Command } from 'commander';
import { wholeNumber, withExperimentOptions, withOutputOptions } from './options.js';

const RUN_EXAMPLES = `
Examples:
  kindred run churn                                a ready-made experiment
  kindred run internet                             peers on their own clocks, on wide-area home links
  kindred run --set 'sweep.vary.protocol.ttl=[1,2,3]' --set sweep.seeds=5 --out ttl
                                                   a sweep; the same command resumes it`;

function withSweepOptions(command: Command): Command {
  return withOutputOptions(withExperimentOptions(command)).option(
    '--jobs <count>',
    'how many simulated runs of a sweep go at once (default: one per core)',
    wholeNumber(1, 1024),
  );
}

/** The commands that lead from an experiment to a report. */
export function addStudyCommands(program: Command): void {
  withSweepOptions(program.command('run'))
    .description('run an experiment or a sweep')
    .argument(
      '[experiment]',
      'a YAML or JSON file, or a ready-made one: best, churn, internet, protocols, paper, movielens',
    )
    .addHelpText('after', RUN_EXAMPLES)
    .action(async (file, options) => (await import('./run.js')).runCommand(file, options));

  program
    .command('report')
    .description('compare saved results in one report')
    .argument('<results...>', 'result files, or the folders of runs and sweeps')
    .option('--out <dir>', 'where the report goes (default: a new folder in results/)')
    .action(async (paths, options) => (await import('./report.js')).reportCommand(paths, options));

  withSweepOptions(program.command('paper'))
    .description("test the paper's claims and redraw its figures, on ml-100k unless data.source is set")
    .option('--seeds <count>', 'how many seeds to average over (default: 5)', wholeNumber(1, 100))
    .action(async (options) => (await import('./paper.js')).paperCommand(options));
}
