import { Command } from 'commander';
import { version } from '../../../package.json';
import { examplesOf } from './examples';

/** With `wanted`, only the code of that command is loaded. Any other word gets them all. */
export async function createProgram(wanted?: string): Promise<Command> {
  const program = new Command('grainline')
    .description('Finds wrong-result bugs in dbt SQL, with no dbt and no warehouse.')
    .version(version)
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  const only = Object.values(GROUPS)
    .flat()
    .find(({ names }) => wanted !== undefined && names.split(' ').includes(wanted));
  for (const [heading, modules] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const each of modules) if (!only || each === only) (await each.load())(program);
  }
  // Declared last, so that it is listed in the last group and not in one of its own.
  program.helpCommand('help [command]', "show a command's options and examples");
  for (const command of program.commands) command.addHelpText('after', examplesOf(command.name()));
  return program;
}

interface Commands {
  readonly names: string;
  readonly load: () => Promise<(program: Command) => void>;
}

const GROUPS: Readonly<Record<string, readonly Commands[]>> = {
  'Read a project:': [
    {
      names: 'onboard inventory trace tests render',
      load: async () => (await import('./reading/reports')).registerReports,
    },
    { names: 'check', load: async () => (await import('./check/check')).registerCheck },
    {
      names: 'conventions',
      load: async () => (await import('./check/conventions')).registerConventions,
    },
    { names: 'practices', load: async () => (await import('./check/practices')).registerPractices },
    {
      names: 'unit-tests',
      load: async () => (await import('./check/unit-tests')).registerUnitTests,
    },
  ],
  'Follow changes:': [
    {
      names: 'diff github-action',
      load: async () => (await import('./changes/diff')).registerDiff,
    },
    { names: 'watch', load: async () => (await import('./changes/watch')).registerWatch },
    {
      names: 'version-check version-stamps',
      load: async () => (await import('./changes/versions')).registerVersions,
    },
    { names: 'backtest', load: async () => (await import('./changes/backtest')).registerBacktest },
  ],
  'Judge and review:': [
    { names: 'judge', load: async () => (await import('./judging/judge')).registerJudge },
    { names: 'review', load: async () => (await import('./judging/review')).registerReview },
    { names: 'concepts', load: async () => (await import('./judging/concepts')).registerConcepts },
  ],
  'Count in the warehouse:': [
    { names: 'probe', load: async () => (await import('./warehouse/probe')).registerProbe },
    {
      names: 'feeds adjudicate',
      load: async () => (await import('./warehouse/feeds')).registerFeeds,
    },
    {
      names: 'drift drift-profile',
      load: async () => (await import('./warehouse/drift')).registerDrift,
    },
    {
      names: 'assertions history',
      load: async () => (await import('./warehouse/assertions')).registerAssertions,
    },
    { names: 'export', load: async () => (await import('./warehouse/export')).registerExport },
  ],
  'Set up:': [
    {
      names: 'init config explain',
      load: async () => (await import('./setup/setup')).registerSetup,
    },
    { names: 'lsp', load: async () => (await import('./setup/lsp')).registerLsp },
    { names: 'mcp skill', load: async () => (await import('./setup/agents')).registerAgents },
  ],
};

const EXAMPLES = `
Examples:
  grainline onboard                        a first look at the project in this folder
  grainline check --select orders+         findings in a model and all that reads it
  grainline diff --baseline main...        what this branch changed, and whom it breaks
  grainline trace orders.amount            where a column comes from, and where it goes`;
