import { keysOfSummary } from '../../server/src/facts/keys';
import type { Analysis } from '../../server/src/workspace/analysis';
import { projectsUnder } from './projects';
import { percent, type Row } from './table';

const NOTHING = {
  models: 0,
  read: 0,
  partial: 0,
  unread: 0,
  grain: 0,
  ownGrain: 0,
  columns: 0,
  traced: 0,
  seconds: 0,
};
type Counts = typeof NOTHING;

export function measureReading(folders: readonly string[]): Row[] {
  const total = { ...NOTHING };
  const rows: Row[] = [];
  for (const { name, analysis } of projectsUnder(folders)) {
    const counts = count(analysis);
    for (const field of Object.keys(total) as (keyof Counts)[]) total[field] += counts[field];
    if (counts.models > 0) rows.push(rowOf(name, counts));
  }
  return [...rows, rowOf('all', total)];
}

function count(analysis: Analysis): Counts {
  const counts = { ...NOTHING };
  const start = process.cpuUsage();
  for (const { id, kind } of analysis.checked()) {
    if (kind !== 'model') continue;
    const { status, contract, summary } = analysis.digest(id);
    counts.models += 1;
    counts[status] += 1;
    if (summary && keysOfSummary(summary).length > 0) counts.grain += 1;
    if (contract && contract.keys.length > 0) counts.ownGrain += 1;
    counts.columns += summary?.columns.length ?? 0;
    counts.traced += summary?.columns.filter(({ lineage }) => lineage.complete).length ?? 0;
  }
  const { user, system } = process.cpuUsage(start);
  return { ...counts, seconds: (user + system) / 1e6 };
}

function rowOf(project: string, counts: Counts): Row {
  const { models } = counts;
  return {
    Project: project,
    Models: models,
    'No hole': percent(counts.read, models),
    Partial: counts.partial,
    Unread: counts.unread,
    'Grain known': percent(counts.grain, models),
    'Without own tests': percent(counts.ownGrain, models),
    'Columns traced': percent(counts.traced, counts.columns),
    'CPU s': counts.seconds.toFixed(1),
  };
}
