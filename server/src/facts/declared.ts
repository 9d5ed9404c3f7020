import type { Assertion, NodeId, Properties } from '../project/node';
import type { Dialect } from '../sql/dialects';
import { parseTypeName } from '../sql/parse';
import { EVERY_ROW, rowsMeantBy } from './config-expressions';
import { revised, summaryColumn } from './copies';
import { dependency, discharge, onlyWhen } from './dependencies';
import { typedNames, withDeclaredDomains } from './domains/declared';
import { declared, listed, quoted, supporting, type Proof } from './evidence';
import {
  NONE,
  type Dependency,
  type Guard,
  type Reference,
  type Summary,
  type SummaryColumn,
  type Value,
  type ValueSet,
} from './facts';
import { asVersions } from './history';
import { assumingNonNull } from './keys';
import { columnFinder, unquoted } from './names';
import { proofOfNeverNull } from './nullability';
import { once } from './once';
import { constantBySet, refineColumn } from './operators/filter';
import { unknownColumn } from './scope';
import { setOfLiterals } from './value-sets';

export interface Declarations {
  readonly node: NodeId;
  readonly label: string;
  readonly properties: Properties;
  readonly dialect: Dialect;
  /** The columns that its config partitions the table by. */
  readonly partition: readonly string[];
}

/** A relation that we have no SQL for: a source, a seed, a Python model, an unread model. */
export function undescribedSummary({ properties }: Declarations): Summary {
  const { physicalColumns } = properties;
  const summary: Summary = {
    row: 0,
    dependencies: NONE,
    guards: NONE,
    obscured: false,
    columns: NONE,
    open: !physicalColumns,
    passesOn: NONE,
    valueCount: 1,
  };
  return withColumns(
    summary,
    (physicalColumns ?? NONE).map(({ name }) => name),
  );
}

/** The names that YAML speaks of. A dotted name is a field of a struct, not a column. */
export function documentedNames(properties: Properties): string[] {
  const { columns, assertions } = properties;
  const names = [
    ...columns.map(({ name }) => name),
    ...assertions.flatMap(columnsOf),
    ...typedNames(properties),
  ];
  return [...new Set(names.map(unquoted))].filter((name) => /^[^.(]+$/.test(name));
}

export function columnsOf(assertion: Assertion): readonly string[] {
  if (assertion.kind === 'determines') return [...assertion.from, ...assertion.to];
  if (assertion.kind === 'ranges') return [assertion.column, assertion.end, ...assertion.partition];
  return assertion.kind === 'unique' ? assertion.columns : [assertion.column];
}

/** Adds what tests, constraints and settings say. One that names a missing column says nothing. */
export function withDeclarations(known: Summary, declarations: Declarations): Summary {
  const { properties, dialect } = declarations;
  const named = known.open ? withColumns(known, documentedNames(properties)) : known;
  const summary = withDeclaredDomains(named, declarations.node, properties);
  const find = columnFinder(summary.columns);
  const dependencies: Dependency[] = [];
  const guards: Guard[] = [];
  const nonNull = new Map<Value, Proof>();
  const sets: { value: Value; set: ValueSet }[] = [];
  const references = new Map<Value, Reference>();
  let { valueCount } = summary;

  for (const assertion of properties.assertions) {
    const columns = columnsOf(assertion).map(find);
    if (!columns.every((column) => column !== undefined)) continue;
    const scope =
      assertion.where === undefined ? EVERY_ROW : rowsMeantBy(assertion.where, summary, dialect);
    if (!scope) continue;
    const proof = proofOf(assertion, declarations);
    const said = factsSaid(assertion, columns, summary.row, proof);
    const when = [...scope.nonNull];
    if (scope.needs.length > 0) {
      const flag = valueCount++;
      when.push(flag);
      const plain = scope.nonNull.length === 0;
      guards.push({
        flag,
        needs: scope.needs,
        nonNull: plain ? said.nonNull : NONE,
        sets: plain ? said.sets : NONE,
        proof,
      });
    }
    dependencies.push(...said.dependencies.map((each) => onlyWhen(each, when)));
    if (when.length > 0) continue;
    for (const value of said.nonNull) if (!nonNull.has(value)) nonNull.set(value, proof);
    sets.push(...said.sets);
    if (assertion.kind === 'relationship' && assertion.to !== undefined && columns[0])
      references.set(columns[0].value, { node: assertion.to, column: assertion.field, proof });
  }

  const typeOf = declaredTypes(properties, dialect);
  const columns = summary.columns.map((column) => {
    const changes = { type: typeOf(column.name), references: references.get(column.value) };
    const described = changes.type || changes.references ? revised(column, changes) : column;
    const refined = refineColumn(described, (value) => nonNull.get(value), sets);
    return refined === column ? column : summaryColumn(refined, column);
  });
  const confined = columns.filter(({ value }) => sets.some((each) => each.value === value));
  const all = [...summary.dependencies, ...dependencies, ...confined.flatMap(constantBySet)];
  return {
    ...summary,
    columns: withTestedRanges(withPartition(columns, declarations), declarations),
    dependencies: discharge(all, nonNullIn(columns, nonNull)),
    guards: [...summary.guards, ...guards],
    valueCount,
  };
}

/** Proof that a value is not NULL, from `known` or from a column that shows it. */
export function nonNullIn(columns: readonly SummaryColumn[], known?: ReadonlyMap<Value, Proof>) {
  const proofs = new Map(known);
  for (const { value, nullability } of columns) {
    const proof = proofOfNeverNull(nullability);
    if (proof) proofs.set(value, proof);
  }
  return (value: Value) => proofs.get(value);
}

/** Adds columns of which nothing is known, unless it has them. */
export function withColumns(summary: Summary, names: readonly string[]): Summary {
  if (names.length === 0) return summary;
  const seen = new Set(summary.columns.map(({ name }) => name.toLowerCase()));
  const added: SummaryColumn[] = [];
  for (const name of names) {
    if (seen.has(name.toLowerCase())) continue;
    seen.add(name.toLowerCase());
    const facts = unknownColumn(summary.valueCount + added.length);
    added.push(summaryColumn(facts, { name, quoted: false, site: undefined }));
  }
  if (added.length === 0) return summary;
  return {
    ...summary,
    columns: [...summary.columns, ...added],
    dependencies: [
      ...summary.dependencies,
      dependency(
        [summary.row],
        added.map(({ value }) => value),
      ),
    ],
    valueCount: summary.valueCount + added.length,
  };
}

/** A range test says that the rows are versions of what it partitions by. */
function withTestedRanges(columns: SummaryColumn[], { node, properties }: Declarations) {
  const test = properties.assertions.find((each) => each.kind === 'ranges');
  if (!test) return columns;
  const named = columnsOf(test).map(columnFinder(columns));
  if (!named.every((column) => column !== undefined)) return columns;
  return asVersions(columns, {
    site: { node, kind: 'yaml', at: test.at },
    key: named.slice(2),
    validity: named.slice(0, 2),
    adjoiningEnd: test.adjoining ? named[1] : undefined,
  });
}

function withPartition(columns: SummaryColumn[], { partition }: Declarations): SummaryColumn[] {
  if (partition.length === 0) return columns;
  const named = partition.map(columnFinder(columns));
  return columns.map((column) =>
    named.includes(column) ? { ...column, traits: { ...column.traits, partitions: true } } : column,
  );
}

function factsSaid(
  assertion: Assertion,
  columns: readonly SummaryColumn[],
  row: Value,
  proof: Proof,
) {
  const values = columns.map(({ value }) => value);
  const said = {
    dependencies: [] as Dependency[],
    nonNull: [] as Value[],
    sets: [] as Guard['sets'][number][],
  };
  switch (assertion.kind) {
    case 'unique':
      said.dependencies.push(
        dependency(values, [row], proof, assertion.ignoresNulls ? values : NONE),
      );
      break;
    case 'determines':
      said.dependencies.push(
        dependency(
          values.slice(0, assertion.from.length),
          values.slice(assertion.from.length),
          proof,
        ),
      );
      break;
    case 'not_null':
      said.nonNull.push(...assumingNonNull(columns));
      break;
    case 'accepted_values': {
      const literals = assertion.values.map((value) => ({
        type: typeof value as ValueSet['type'],
        value: String(value),
      }));
      const set = literals.length > 0 ? setOfLiterals(literals, proof) : undefined;
      if (set) said.sets.push(...values.map((value) => ({ value, set })));
      break;
    }
    case 'relationship':
    case 'ranges':
      break;
  }
  return said;
}

export function proofOf(
  assertion: Assertion,
  { node, label }: Pick<Declarations, 'node' | 'label'>,
): Proof {
  const name = assertion.name.slice(assertion.name.lastIndexOf('.') + 1);
  const columns = listed(columnsOf(assertion).map(unquoted));
  const where = assertion.where === undefined ? '' : `, where ${quoted(assertion.where.trim())}`;
  const says = `the ${quoted(name)} ${assertion.by} on ${columns || 'the rows'} of ${quoted(label)}${where}`;
  const proof = declared(says, { node, kind: 'yaml', at: assertion.at });
  return assertion.kind === 'not_null' ? supporting(proof) : proof;
}

function declaredTypes({ columns, physicalColumns = NONE }: Properties, dialect: Dialect) {
  const find = columnFinder([...columns, ...physicalColumns].filter((column) => column.dataType));
  const parse = once((text: string) => {
    const parsed = parseTypeName(text, dialect);
    return 'type' in parsed
      ? { name: parsed.type.name, parameters: parsed.type.parameters }
      : undefined;
  });
  return (name: string) => {
    const text = find(name)?.dataType;
    return text === undefined ? undefined : parse(text);
  };
}
