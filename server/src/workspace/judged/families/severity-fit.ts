import { listed, quoted } from '../../../facts/evidence';
import type { Assertion, DataMap, Node } from '../../../project/node';
import { tokenize } from '../../../sql/tokenize';
import type { Analysis } from '../../analysis';
import { readersOf } from '../../lineage/lineage';
import { maySend } from '../claims/descriptions';
import type { Family } from '../family';
import { clipped } from '../plain-sql';
import { gistOfColumn } from '../reading';

/** A few names show what kind of thing is hit. */
const MAX_NAMES = 4;

export const severityFit: Family = {
  name: 'severity_fit',
  version: 1,
  summary: 'How much it matters when a test fails, given what reads the tested columns.',
  type: 'score',
  options: {
    cosmetic:
      'No number changes: the column is a label, a note or a load detail that is only shown, or nothing reads it.',
    worth_a_look:
      'Some rows are put in the wrong group or lack a detail, but counts and totals stay right.',
    corrupts_a_figure:
      'A count or a total goes wrong: rows are repeated or lost in a join or a filter, or values that are added up are missing or wrong.',
  },
  rules: [],
  *ask(node, { analysis }) {
    const tests = node.own ? analysis.project.properties(node.id).assertions : [];
    const asked = new Set<string>();
    for (const test of tests.filter(({ by }) => by === 'test')) {
      if (test.where && !maySend(analysis, node.id, test.where)) continue;
      const { columns, failure } = readingOfTest(test, analysis);
      const where = test.where && withoutComments(test.where, analysis);
      const about = [test.name, ...columns, ...(where ? [where] : [])];
      if (asked.has(`${about.join()} ${failure}`)) continue;
      asked.add(`${about.join()} ${failure}`);
      const state = {
        table: node.label,
        failure,
        ...(where && { among_rows_where: where }),
        columns: columns.map((column) => reachOf(analysis, node, column)),
        ...readersOfTable(analysis, node),
      };
      const question = {
        about,
        instructions:
          'A test on `columns` of `table` has failed as `failure` says. The other fields say what reads them. How much harm does the failure do?',
        title: `How much harm is done if ${quoted(test.name)} fails on ${listed(columns)} of ${quoted(node.label)}?`,
        column: columns.length === 1 ? columns[0] : undefined,
        at: { node: node.id, kind: 'yaml', at: test.at } as const,
      };
      yield { state, questions: [question] };
    }
  },
};

function readingOfTest(test: Assertion, { project }: Analysis) {
  switch (test.kind) {
    case 'unique':
      return { columns: test.columns, failure: 'several rows have the same values' };
    case 'not_null':
      return { columns: [test.column], failure: 'some rows have no value' };
    case 'accepted_values': {
      const values = clipped(test.values.join(', '));
      return { columns: [test.column], failure: `some rows have a value other than: ${values}` };
    }
    case 'relationship': {
      const target = (test.to && project.node(test.to)?.label) ?? 'another table';
      return { columns: [test.column], failure: `some values are not found in ${target}` };
    }
    case 'ranges':
      return {
        columns: [test.column, test.end, ...test.partition],
        failure: `the ranges from ${test.column} to ${test.end} overlap or leave gaps`,
      };
    case 'determines':
      return {
        columns: [...test.from, ...test.to],
        failure: `rows that agree on ${test.from.join(', ')} differ on ${test.to.join(', ')}`,
      };
  }
}

/** Names and no counts, as a judging model cannot weigh numbers. */
function reachOf(analysis: Analysis, node: Node, column: string): DataMap {
  const start = { node: node.id, relation: node.label, column };
  const description = gistOfColumn(analysis, start);
  const { aggregates, shapesRows } = usesOf(analysis, start);
  const labels = (ids: Set<string>) => few([...ids].map((id) => analysis.project.node(id)?.label));
  return {
    name: column.toLowerCase(),
    ...(description && { description }),
    ...(shapesRows.size > 0 && { joined_filtered_or_grouped_on_in: labels(shapesRows) }),
    ...(aggregates.size > 0 && { aggregated_in: labels(aggregates) }),
    ...(aggregates.size + shapesRows.size === 0 && { used: 'in no join, filter or aggregate' }),
  };
}

/** The nearest uses tell what kind they are, and a wide DAG is not walked for each test. */
const MAX_FOLLOWED = 30;

function usesOf(analysis: Analysis, start: Parameters<typeof readersOf>[1]) {
  const uses = { aggregates: new Set<string>(), shapesRows: new Set<string>() };
  const followed = [start];
  for (const name of followed) {
    for (const reading of readersOf(analysis, name)) {
      if (reading.aggregates) uses.aggregates.add(reading.node);
      if (reading.shapesRows) uses.shapesRows.add(reading.node);
      followed.push(...reading.columns.slice(0, Math.max(0, MAX_FOLLOWED - followed.length)));
    }
  }
  return uses;
}

function readersOfTable({ project, graph }: Analysis, { id }: Node): DataMap {
  const reached = new Set([id, ...graph.descendants(id)]);
  const exposures = project.exposures().filter((it) => it.dependsOn.some((on) => reached.has(on)));
  const children = few(graph.children(id).map((child) => project.node(child)?.label));
  return {
    read_by: children.length > 0 ? children : 'no other table',
    ...(exposures.length > 0 && { reaches_reports: few(exposures.map(({ name }) => name)) }),
  };
}

function few(names: readonly (string | undefined)[]): string[] {
  return names
    .filter((name) => name !== undefined)
    .slice(0, MAX_NAMES)
    .sort();
}

function withoutComments(condition: string, { project }: Analysis): string {
  const tokens = tokenize(condition, project.engine().dialect);
  const written = tokens.map(({ key, start, end }) => key || condition.slice(start, end));
  return clipped(written.join(' ').trim());
}
