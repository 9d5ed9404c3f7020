import { columnsOf } from '../../facts/declared';
import type { Proof } from '../../facts/evidence';
import type { Summary, SummaryColumn } from '../../facts/facts';
import { keysOfSummary } from '../../facts/keys';
import { columnFinder, unquoted } from '../../facts/names';
import { proofOfNeverNull } from '../../facts/nullability';
import type { Fault, Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { readAssert, readCondition, type Columns } from '../../workspace/row-condition';
import { faultAt } from '../../workspace/settings-faults';

/** Something that must hold of a relation's rows. Conditions have passed `readCondition`. */
export type Check = {
  /** `declared` of this very relation, or `derived` from its SQL and its parents. */
  readonly origin: 'declared' | 'derived';
  readonly severity: 'error' | 'warn';
  readonly where?: string | undefined;
} & (
  | {
      readonly kind: 'unique';
      readonly columns: readonly CheckedColumn[];
      readonly ignoresNulls: boolean;
    }
  | { readonly kind: 'not_null'; readonly column: CheckedColumn }
  | { readonly kind: 'assert'; readonly condition: string }
);

export type CheckedColumn = Pick<SummaryColumn, 'name' | 'quoted'>;

export interface Checks {
  readonly checks: readonly Check[];
  /** An `assert` that cannot be used. */
  readonly faults: readonly Fault[];
  /** A dbt test that is left out. dbt may well be able to run it, so it stops nothing. */
  readonly omissions: readonly Fault[];
}

/** Each key costs the warehouse a sort. Declared keys are all tested. */
const MAX_DERIVED_KEYS = 3;

export function checksOf(analysis: Analysis, node: Node): Checks {
  const { project } = analysis;
  const summary = analysis.summary(node.id);
  const { assertions, settings, columns: documented } = project.properties(node.id);
  const { dialect } = project.engine();
  const listed = summary?.columns ?? [];
  const columns: Columns = {
    label: node.label,
    names: listed.map(({ name }) => name),
    open: summary?.open ?? true,
  };
  const [find, findDocumented] = [columnFinder(listed), columnFinder(documented)];
  const columnNamed = (written: string): CheckedColumn | undefined => {
    const name = unquoted(written);
    const found = listed.find((each) => each.name === name) ?? find(written);
    // Where the SQL does not spell the name, YAML says whether its case counts.
    const quoted = name !== written.trim() || findDocumented(written)?.quoted === true;
    if (found?.quoted || (found && !quoted)) return found;
    return found || columns.open ? { name, quoted } : undefined;
  };

  const checks: Check[] = [];
  const omissions: Fault[] = [];
  for (const assertion of assertions) {
    if (assertion.kind !== 'unique' && assertion.kind !== 'not_null') continue;
    const omit = (cause: string) =>
      omissions.push(faultAt(analysis, assertion, `${assertion.name} is left out. ${cause}`));
    const missing = columnsOf(assertion).find((name) => !columnNamed(name));
    const named = columnsOf(assertion).flatMap((name) => columnNamed(name) ?? []);
    const where =
      assertion.where === undefined ? undefined : readCondition(assertion.where, columns, dialect);
    if (missing !== undefined) omit(`"${node.label}" has no column "${unquoted(missing)}".`);
    else if (where && 'fault' in where) omit(`Its "where" cannot be used. ${where.fault}`);
    else {
      const stated = {
        origin: 'declared',
        severity: assertion.severity,
        where: where?.text,
      } as const;
      if (assertion.kind === 'unique')
        checks.push({
          ...stated,
          kind: 'unique',
          columns: named,
          ignoresNulls: assertion.ignoresNulls,
        });
      else for (const column of named) checks.push({ ...stated, kind: 'not_null', column });
    }
  }

  const faults: Fault[] = [];
  for (const { condition, at } of settings?.assert ?? []) {
    const read = readAssert(condition, columns, dialect);
    if ('fault' in read) faults.push(faultAt(analysis, { at }, read.fault));
    else
      checks.push({ kind: 'assert', condition: read.text, origin: 'declared', severity: 'error' });
  }
  if (summary) checks.push(...derivedChecks(summary, checks));
  return { checks: distinct(checks), faults, omissions };
}

/** What `test_results` calls a check. It stays the same from run to run. */
export function nameOfCheck(check: Check): string {
  const where = check.where === undefined ? '' : ` where ${check.where}`;
  switch (check.kind) {
    case 'assert':
      return `assert ${check.condition}`;
    case 'not_null':
      return `not_null(${check.column.name})${where}`;
    case 'unique': {
      if (check.columns.length === 0) return `at_most_one_row${where}`;
      const names = check.columns.map(({ name }) => name).sort();
      return `${check.ignoresNulls ? 'unique' : 'key'}(${names.join(', ')})${where}`;
    }
  }
}

function derivedChecks(summary: Summary, declared: readonly Check[]): Check[] {
  const derived = { origin: 'derived', severity: 'error' } as const;
  const everywhere = declared.filter(({ where }) => where === undefined);
  const notNull = new Set(
    everywhere.flatMap((it) => (it.kind === 'not_null' ? it.column.name : [])),
  );
  // The analysis also holds what the relation's own tests say, perhaps with another severity.
  const isDeclared = (names: readonly string[], ignoresNulls: boolean) =>
    everywhere.some(
      (check) =>
        check.kind === 'unique' &&
        check.columns.every(({ name }) => names.includes(name)) &&
        (ignoresNulls ||
          !check.ignoresNulls ||
          check.columns.every(({ name }) => notNull.has(name))),
    );
  const keys = keysOfSummary(summary)
    .filter(({ columns, proof }) => isPromised(proof) && columns.every(({ name }) => name !== ''))
    .filter(
      ({ columns, ignoresNulls }) =>
        !isDeclared(
          columns.map(({ name }) => name),
          ignoresNulls,
        ),
    )
    .slice(0, MAX_DERIVED_KEYS)
    .map(({ columns, ignoresNulls }): Check => ({
      ...derived,
      kind: 'unique',
      columns,
      ignoresNulls,
    }));
  const neverNull = summary.columns
    .filter(({ name }) => name !== '' && !notNull.has(name))
    .filter(({ nullability }) => isPromised(proofOfNeverNull(nullability)))
    .map((column): Check => ({ ...derived, kind: 'not_null', column }));
  return [...keys, ...neverNull];
}

/** What was only counted once, or judged, may stop holding with nothing being wrong. */
function isPromised(proof: Proof | undefined): boolean {
  return proof?.origin === 'derived' || proof?.origin === 'declared';
}

/** Of two statements of one check, the stricter stays. */
function distinct(checks: readonly Check[]): Check[] {
  const byName = new Map<string, Check>();
  for (const check of checks) {
    const name = nameOfCheck(check);
    if (byName.get(name)?.severity !== 'error') byName.set(name, check);
  }
  return [...byName.values()];
}
