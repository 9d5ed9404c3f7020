import { parse } from 'csv-parse/sync';
import type { PlanFacts, RelationFacts } from '../facts/facts';
import { columnFinder } from '../facts/names';
import { once } from '../facts/once';
import type { TypeName } from '../plan/expression';
import type { Scan } from '../plan/plan';
import type { Node, NodeId } from '../project/node';
import type { Analysis } from '../workspace/analysis';

/** Enough of a seed to tell a number from a word. */
const SAMPLED_ROWS = 50;

const FORMS = [
  ['bigint', /^-?(?:0|[1-9]\d*)$/],
  ['double', /^-?\d+(?:\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['timestamp', /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d/],
  ['boolean', /^(?:true|false)$/i],
  ['varchar', /./],
] as const;

/** A plan's facts, where a column that comes unchanged from a seed has the type of its values. */
export function withSeedTypes(facts: PlanFacts, analysis: Analysis): PlanFacts {
  const sampleOf = once((seed: Node) => recordsOf(seed, analysis));
  const typeOf = (id: NodeId | undefined, name: string): TypeName | undefined => {
    const node = id === undefined ? undefined : analysis.project.node(id);
    if (node?.kind === 'seed') return typeIn(sampleOf(node), name);
    const column = node && columnFinder(analysis.parent(node.id)?.summary.columns ?? [])(name);
    const [source, another] = column && !column.lineage.change ? column.lineage.sources : [];
    return source && !another ? typeOf(source.node, source.column) : undefined;
  };
  const typed = once((scan: Scan): RelationFacts => {
    const known = facts.at(scan);
    const columns = [...known.columns].map(
      ([column, each]) =>
        [column, { ...each, type: each.type ?? typeOf(scan.node, column.name) }] as const,
    );
    return { ...known, columns: new Map(columns) };
  });
  return { ...facts, at: (it) => (it.kind === 'scan' ? typed(it) : facts.at(it)) };
}

function recordsOf({ id, file }: Node, { host, project }: Analysis): readonly string[][] {
  const text = host.readStart(file)?.text ?? '';
  const { delimiter } = project.config(id);
  // Only the file's start is read, so its last line may be cut short.
  return parse(text.slice(0, text.lastIndexOf('\n') + 1), {
    bom: true,
    delimiter: typeof delimiter === 'string' && delimiter ? delimiter : ',',
    relax_quotes: true,
    skip_records_with_error: true,
    to: SAMPLED_ROWS,
  });
}

function typeIn([header = [], ...rows]: readonly string[][], name: string): TypeName | undefined {
  const position = header.findIndex((each) => each.trim().toLowerCase() === name.toLowerCase());
  const values = rows
    .map((row) => row[position]?.trim() ?? '')
    .filter((value) => !/^(?:null)?$/i.test(value));
  const form = FORMS.find(([, pattern]) => values.every((value) => pattern.test(value)));
  return form && values.length > 0 ? { name: form[0], parameters: [] } : undefined;
}
