import fs from 'node:fs';
import { Argument, type Command } from 'commander';
import { DIALECT_NAMES, dialectOf } from '../sql/dialects';
import { canonicalPath } from '../workspace/disk';
import { machineOptions } from '../workspace/options';
import { Refusal } from './exit';
import type { ProjectFlags } from './open';
import { AGENTS, runSkill } from './skill';
import { parseVars } from './vars';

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

async function runMcp(dir: string | undefined, flags: Omit<ProjectFlags, 'format'>): Promise<void> {
  const { dialect, target, vars } = flags;
  const folder = canonicalPath(dir ?? '.');
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`${dir ?? folder} is not a folder.`);
  if (dialect !== undefined && !dialectOf(dialect))
    throw new Refusal(`--dialect: "${dialect}" is not one of ${DIALECT_NAMES.join(', ')}.`);
  const options = { dialect, target, vars: vars === undefined ? undefined : parseVars(vars) };
  const { serve } = await import('../mcp/server');
  await serve(folder, { ...machineOptions(), ...options });
}
