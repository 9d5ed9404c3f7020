import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { DIALECT_NAMES } from '../sql/dialects';
import { parsePercent, runCheck } from './check';
import { runConfig } from './config';
import { runExplain } from './explain';
import { runInit } from './init';
import { runInventory } from './inventory';
import { runOnboard } from './onboard';
import { runRender } from './render';
import { runTests } from './tests';
import { runTrace } from './trace';

export function createProgram(): Command {
  const program = new Command('grainline')
    .description('Finds wrong-result bugs in dbt SQL, with no dbt and no warehouse.')
    .version(version)
    .exitOverride();

  const reading = (usage: string, description: string, formats = ['text', 'json']) =>
    program
      .command(usage)
      .description(description)
      .argument('[dir]', 'the project (default: the one that holds the working directory)')
      .option('-s, --select <selector>', "only these models, in dbt's selector syntax", joined)
      .option('--dialect <name>', `the SQL dialect: ${DIALECT_NAMES.join(', ')}`)
      .option('--target <name>', "a profile's target, as in dbt")
      .option('--vars <yaml>', "values for var(), as in dbt: '{region: eu}'")
      .option('--manifest <file>', 'read the project from this manifest.json alone')
      .addOption(
        new Option('--format <format>', 'how to print the result').choices(formats).default('text'),
      );

  reading(
    'onboard',
    'start here: what can be read, the top findings, and a starter grainline.yml',
  ).action(runOnboard);

  reading('check', 'report the findings', ['text', 'json', 'sarif', 'github'])
    .addOption(
      new Option(
        '--fail-on <severity>',
        'exit 1 on a finding this severe (default: error)',
      ).choices(['error', 'warning', 'warn', 'info', 'never']),
    )
    .option('--no-fail', 'the same as --fail-on never')
    .option('--min-coverage <percent>', 'exit 1 if fewer models were read in full', parsePercent)
    .action(runCheck);

  reading('inventory', "print each model's grain, columns and reach")
    .option('--write <file>', 'write the inferences to a generated YAML file')
    .option('--html [file]', 'write a page to browse (default: to standard output)')
    .action(runInventory);

  reading(
    'trace <model.column>',
    'follow a column up to its sources and down to its readers',
  ).action(runTrace);

  reading('tests', 'list the missing tests, the furthest-reaching first').action(runTests);

  reading('render', 'print or write the SQL that the Jinja gives')
    .option('--out <folder>', 'write each model there, at its own relative path')
    .action(runRender);

  reading('init', 'write a starter grainline.yml').action(runInit);

  reading('config', 'print the settings in force, and where each comes from').action(runConfig);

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

/** As in dbt, a second `--select` adds to the first. */
function joined(selector: string, earlier: string | undefined): string {
  return earlier === undefined ? selector : `${earlier} ${selector}`;
}
