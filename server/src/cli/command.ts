import { Option, type Command } from 'commander';
import { DIALECT_NAMES } from '../sql/dialects';

/** Adds a command that reads a project, with the flags that all of those share. */
export function reading(
  program: Command,
  usage: string,
  description: string,
  formats = ['text', 'json'],
): Command {
  return program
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
}

export function failOnOption(remark = ''): Option {
  return new Option(
    '--fail-on <severity>',
    `exit 1 on a finding this severe${remark} (default: error)`,
  ).choices(['error', 'warning', 'warn', 'info', 'never']);
}

/** As in dbt, a second `--select` adds to the first. */
function joined(selector: string, earlier: string | undefined): string {
  return earlier === undefined ? selector : `${earlier} ${selector}`;
}
