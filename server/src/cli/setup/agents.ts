import fs from 'node:fs';
import { Argument, type Command } from 'commander';
import { DIALECT_NAMES } from '../../sql/dialects';
import { canonicalPath } from '../../workspace/files/disk';
import { Refusal } from '../exit';
import { optionsOf, type ReadingFlags } from '../options';
import { AGENTS, runSkill } from './skill';

export function registerAgents(program: Command): void {
  program
    .command('mcp')
    .description('serve contracts, lineage and findings to a coding agent, over MCP on stdio')
    .argument('[dir]', 'a project, or a folder of several (default: the working directory)')
    .option('--dialect <name>', `the SQL dialect: ${DIALECT_NAMES.join(', ')}`)
    .option('--target <name>', "a profile's target, as in dbt")
    .option('--vars <yaml>', "values for var(), as in dbt: '{region: eu}'")
    .action(runMcp);

  program
    .command('skill')
    .description('write the procedure that a coding agent should follow in a dbt project')
    .addArgument(new Argument('<agent>', 'whom it is for').choices(Object.keys(AGENTS)))
    .argument('[dir]', 'where the agent is started (default: the top of this git checkout)')
    .option('--print', 'print it instead')
    .action(runSkill);
}

async function runMcp(dir: string | undefined, flags: ReadingFlags): Promise<void> {
  const folder = canonicalPath(dir ?? '.');
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`${dir ?? folder} is not a folder.`);
  const options = optionsOf(flags);
  const { serve } = await import('../../mcp/server');
  await serve(folder, options);
}
