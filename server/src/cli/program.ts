import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { registerAgents } from './agents';
import { registerBacktest } from './backtest';
import { registerCheck } from './check';
import { reading } from './command';
import { registerConcepts } from './concepts';
import { registerDiff } from './diff';
import { runConfig } from './config';
import { runExplain } from './explain';
import { runInit } from './init';
import { runInventory } from './inventory';
import { registerJudge } from './judge';
import { runOnboard } from './onboard';
import { runRender } from './render';
import { registerReview } from './review';
import { runTests } from './tests';
import { runTrace } from './trace';
import { registerVersions } from './versions';
import { registerWatch } from './watch';

export function createProgram(): Command {
  const program = new Command('grainline')
    .description('Finds wrong-result bugs in dbt SQL, with no dbt and no warehouse.')
    .version(version)
    .exitOverride();

  reading(
    program,
    'onboard',
    'start here: what can be read, the top findings, and a starter grainline.yml',
  ).action(runOnboard);

  registerCheck(program);

  reading(program, 'inventory', "print each model's grain, columns and reach")
    .option('--write <file>', 'write the inferences to a generated YAML file')
    .option('--html [file]', 'write a page to browse (default: to standard output)')
    .action(runInventory);

  reading(
    program,
    'trace <model.column>',
    'follow a column up to its sources and down to its readers',
  ).action(runTrace);

  reading(program, 'tests', 'list the missing tests, the furthest-reaching first').action(runTests);

  reading(program, 'render', 'print or write the SQL that the Jinja gives')
    .option('--out <folder>', 'write each model there, at its own relative path')
    .action(runRender);

  registerDiff(program);
  registerWatch(program);
  registerVersions(program);
  registerBacktest(program);
  registerAgents(program);
  registerJudge(program);
  registerReview(program);
  registerConcepts(program);

  reading(program, 'init', 'write a starter grainline.yml').action(runInit);

  reading(program, 'config', 'print the settings in force, and where each comes from').action(
    runConfig,
  );

  program
    .command('explain [rule]')
    .description('say what a rule finds and why, or list the rules')
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['text', 'json'])
        .default('text'),
    )
    .action(runExplain);

  program
    .command('lsp')
    .description('start the language server')
    .option('--stdio', 'talk over standard input and output (the default)')
    .addOption(new Option('--node-ipc').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async ({ nodeIpc }: { nodeIpc?: boolean }) => {
      const { startServer } = await import('../lsp/server');
      startServer(nodeIpc ? 'ipc' : 'stdio');
    });

  return program;
}
