import { Option } from 'commander';
import type { Node } from '../../project/node';
import { subjectsOf } from '../../warehouse/assertions/subjects';
import { DEFAULT_SCHEMA } from '../../warehouse/assertions/tables';
import { Refusal } from '../exit';
import { openFromFlags, type Opened, type ProjectFlags } from '../open';

/** As `openFromFlags`, but Python models, and seeds and sources with an `assert`, can be selected. */
export function openSubjects(dir: string | undefined, { select, ...flags }: ProjectFlags): Opened {
  const { analysis } = openFromFlags(dir, flags);
  const all: readonly Node[] = subjectsOf(analysis.project);
  if (select === undefined) return { analysis, nodes: all };
  const picked = analysis.project.select(select);
  if ('error' in picked) throw new Refusal(`--select: ${picked.error}`);
  const nodes = all.filter(({ id }) => picked.nodes.has(id));
  if (nodes.length === 0) throw new Refusal(`--select: "${select}" picks no model.`);
  return { analysis, nodes };
}

export function schemaOption(): Option {
  const description = 'where the results are recorded, as SCHEMA or DATABASE.SCHEMA';
  return new Option('--schema <name>', description).default(DEFAULT_SCHEMA);
}

const MAX_NAMES = 5;

/** "a, b, c and 12 more". */
export function someOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return more > 1 ? `${names.slice(0, MAX_NAMES).join(', ')} and ${more} more` : names.join(', ');
}
