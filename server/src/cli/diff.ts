import { type Command } from 'commander';
import { openBaseline } from '../workspace/baseline';
import { Comparison } from '../workspace/comparison';
import { changeTally } from './change-groups';
import { changesText } from './change-text';
import { reading } from './command';
import { diffReport, type Compared } from './diff-json';
import { openFromFlags, type ProjectFlags } from './open';
import { print, printJson } from './terminal';

interface DiffFlags extends ProjectFlags {
  readonly baseline: string;
}

export function registerDiff(program: Command): void {
  reading(program, 'diff', 'say whose meaning changed, and whom that breaks')
    .option('--baseline <ref>', 'a git ref, another checkout or a dbt target folder', 'HEAD')
    .action(runDiff);
}

function runDiff(dir: string | undefined, flags: DiffFlags): void {
  const { analysis } = openFromFlags(dir, flags);
  const baseline = openBaseline(analysis, flags.baseline);
  const compared: Compared = {
    analysis,
    baseline,
    ...new Comparison(analysis, baseline.analysis).all(),
  };
  if (flags.format === 'json') printJson(diffReport(compared));
  else print([...changesText(analysis, compared.changes), changeTally(compared.changes)]);
}
