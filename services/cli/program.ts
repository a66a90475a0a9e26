import { Command, Option } from 'commander';
import { packageVersion } from '../foundation/package.js';
import { MAX_TOP } from '../library/options.js';
import { collect, wholeNumber, withExperimentOptions } from './options.js';
import { addReleaseCommands } from './release-commands.js';
import { addStudyCommands } from './study-commands.js';

const EXAMPLES = `
Examples:
  kindred run                                      the default experiment, on synthetic data
  kindred run --set data.source=ml-100k            the same on MovieLens
  kindred run my.yaml --on cluster                 an experiment file, on a Helm release
  kindred chaos --pods 2 --downtime 5              kill two of its peer pods
  kindred recommend --user 1                       one peer's top items

Exit status: 0 done, 1 a run failed or was interrupted, 2 invalid input.`;

/** Each action imports its own code, so that help and mistakes are answered at once. */
export function createProgram(): Command {
  const program = new Command('kindred')
    .description('A testbed for peer-to-peer recommendation')
    .version(packageVersion())
    .addHelpText('after', EXAMPLES)
    .exitOverride();

  addStudyCommands(program);
  const recommend = program
    .command('recommend')
    .description("print peers' top items, and the similar peers behind each")
    .argument('[experiment]', 'the experiment to run first (default: best); a release is asked as it is')
    .option('--user <id>', 'a user of the data set; repeatable', collect)
    .addOption(
      new Option('--ratings <file>', 'or your own: a title or item id, and a rating, on each row').conflicts('user'),
    )
    .option('--scale <range>', "the scale of your ratings, such as 1-10, if it is not the data's")
    .option('--encoding <name>', 'the text encoding of your ratings, such as windows-1252 (default: utf-8)')
    .option('--top <count>', 'how many items', wholeNumber(1, MAX_TOP), 10)
    .option('--json', 'print them as JSON')
    .action(async (file, options) => (await import('./recommend.js')).recommendCommand(file, options));
  withExperimentOptions(recommend);
  addReleaseCommands(program);

  return program;
}
