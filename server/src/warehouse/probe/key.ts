import { columnFinder } from '../../facts/names';
import type { Node } from '../../project/node';
import { keyIdentity } from '../../store/observations';
import { didYouMean } from '../../text/nearest';
import type { Analysis } from '../../workspace/analysis';
import { WarehouseError } from '../error';

/** Some columns of a relation, which may or may not tell its rows apart. */
export interface Key {
  readonly node: Node;
  readonly columns: readonly KeyColumn[];
}

export interface KeyColumn {
  readonly name: string;
  /** Its case is exact. */
  readonly quoted: boolean;
}

/** The key with each column once, spelled as the warehouse has it as far as the project tells. */
export function keyOn(analysis: Analysis, node: Node, names: readonly (string | KeyColumn)[]): Key {
  const { project } = analysis;
  const { columns: documented, physicalColumns = [] } = project.properties(node.id);
  // dbt quotes the header of a seed, except on an engine that folds names to upper case.
  const quotesSeeds =
    project.config(node.id).quote_columns ?? project.engine().dialect.folding !== 'upper';
  const isExact = node.kind !== 'seed' || quotesSeeds === true;
  const defined = node.language === 'sql' ? (analysis.summary(node.id)?.columns ?? []) : [];
  const find = columnFinder<KeyColumn>([
    ...defined.filter((column) => column.quoted),
    ...physicalColumns.map(({ name }) => ({ name, quoted: isExact })),
    ...documented.filter((column) => column.quoted),
  ]);
  const columns = names.map((each) => {
    const given = typeof each === 'string' ? { name: each, quoted: false } : each;
    const { name, quoted } = given.quoted ? given : (find(given.name) ?? given);
    return [name.toLowerCase(), { name, quoted }] as const;
  });
  return { node, columns: [...new Map(columns).values()] };
}

export function namesOf({ columns }: Pick<Key, 'columns'>): string[] {
  return columns.map(({ name }) => name);
}

export function identityOf(key: Key): string {
  return key.node.id + keyIdentity(namesOf(key));
}

/** Reads `orders:order_id`, `raw.items:order_id,line_no` or `people:"Last, First"`. */
export function parseKey(analysis: Analysis, text: string): Key {
  const [, label = '', list = ''] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  const columns = parseColumns(list);
  if (!columns)
    throw new WarehouseError(`--key ${text}: write it as model:column or model:column,column.`);
  const { project } = analysis;
  const named = project.nodesNamed(label.trim());
  const node = named.find((each) => each.label === label.trim()) ?? named[0];
  const labels = () => project.nodes().map((each) => each.label);
  if (!node)
    throw new WarehouseError(
      `--key: no model, seed, snapshot or source is named "${label}".${didYouMean(label, labels())}`,
    );
  if (named.length > 1 && node.label !== label.trim())
    throw new WarehouseError(`--key: name one of ${named.map((each) => each.label).join(', ')}.`);
  const missing = missingColumn(analysis, { node, columns });
  if (missing !== undefined) {
    const known = analysis.summary(node.id)?.columns.map(({ name }) => name) ?? [];
    throw new WarehouseError(
      `--key: ${node.label} has no column "${missing}".${didYouMean(missing, known)}`,
    );
  }
  return keyOn(analysis, node, columns);
}

/** One of its columns that the relation is known to lack. */
export function missingColumn(analysis: Analysis, key: Key): string | undefined {
  const summary = analysis.summary(key.node.id);
  if (!summary || summary.open) return undefined;
  const find = columnFinder(summary.columns);
  return namesOf(key).find((name) => !find(name));
}

/** What `parseColumns` reads. */
export function columnsText(columns: readonly KeyColumn[]): string {
  const text = ({ name, quoted }: KeyColumn) =>
    quoted || !/^\w+$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
  return columns.map(text).join(',');
}

export function parseColumns(text: string): KeyColumn[] | undefined {
  const items = [...`${text},`.matchAll(/\s*(?:"((?:[^"]|"")+)"\s*|([^",\s][^",]*)),/gy)];
  if (items.map(([whole]) => whole).join('') !== `${text},`) return undefined;
  return items.map(([, exact, bare = '']) =>
    exact === undefined
      ? { name: bare.trim(), quoted: false }
      : { name: exact.replaceAll('""', '"'), quoted: true },
  );
}
