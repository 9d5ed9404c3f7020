import * as z from 'zod';
import { grouped } from '../../../../shared/src/grouped';
import { counted } from '../../../../shared/src/counted';
import { grainText } from '../../contracts/changes';
import { typeText } from '../../facts/data-types';
import type { Domain, Summary, SummaryColumn } from '../../facts/facts';
import { keysOfSummary } from '../../facts/keys';
import { verdictOf } from '../../facts/nullability';
import { asText, asTexts } from '../../project/data';
import type { Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { descriptionOf } from '../../workspace/lineage/descriptions';
import { changeText } from '../../workspace/inventory';
import { columnOf, provenanceOf, sourcesOf } from '../../workspace/lineage/lineage';
import { statedVersion } from '../../workspace/versions/stated';
import { clipped, fitted } from '../answer';
import { unreadAmong } from '../gaps';
import type { Session } from '../session';
import { columnOfSubject, subjectOf, type Subject } from '../subjects';
import { defineTool, MODEL, PROJECT } from '../tool';

/** A contract is read before every edit, so it must stay at a few hundred tokens. */
const MAX_DESCRIPTION = 200;
const MAX_FILTER = 100;
const MAX_DETAILED = 25;
/** Every name of a usual model fits. */
const COLUMNS_WIDTH = 480;
/** Of a list that shares its line with others, so that none crowds out the rest. */
const WIDTHS = { group: 70, sources: 120, values: 100, joinKeys: 60 };

export const contract = defineTool({
  name: 'contract',
  title: "Read a dbt model's contract",
  description:
    'What one row of a dbt model is, in about fifteen lines: its grain and why, its columns, which can be NULL, closed value sets, its filters, what it reads and who reads it. Call it before you edit a model, and before you join to or aggregate one.',
  input: z.object({
    model: MODEL,
    columns: z
      .array(z.string())
      .max(MAX_DETAILED)
      .optional()
      .describe('Instead of the summary, one line of detail on each of these columns'),
    project: PROJECT,
  }),
  *answer(session, asked) {
    const subject = subjectOf(session, asked);
    const { analysis } = subject.project;
    const { node } = subject;
    yield* analysis.prepare(node.id);
    const heading = [headingOf(session, subject), ...grainLines(analysis, node)];
    if (asked.columns?.length)
      return [...heading, ...asked.columns.map((name) => columnDetail(subject, name))];

    yield* analysis.project.prepare();
    const children = analysis.graph.children(node.id);
    for (const child of children) yield* analysis.prepare(child);
    const description = analysis.project.properties(node.id).description?.trim();
    const live = subject.project.findings.of(node.id).filter(({ suppressedBy }) => !suppressedBy);
    const gaps = unreadAmong(session, analysis, [node.id, ...analysis.project.parents(node.id)]);
    return [
      ...heading,
      ...line(
        'About',
        description ? [clipped(description.replace(/\s+/g, ' '), MAX_DESCRIPTION)] : [],
      ),
      ...columnLines(analysis, node),
      ...line('Keeps rows where', filtersOf(analysis, node), '; '),
      ...line('Reads', parentsOf(analysis, node), '; '),
      readersLine(analysis, node),
      ...line('Findings (see findings)', [
        ...new Set(live.map((it) => `${it.severity} ${it.rule}`)),
      ]),
      ...line(
        'Not fully read',
        gaps.map(({ text }) => text),
        '; ',
      ),
    ];
  },
});

function line(label: string, items: readonly string[], separator?: string): string[] {
  return items.length > 0 ? [`${label}: ${fitted(items, separator)}`] : [];
}

function headingOf(session: Session, { project: { analysis }, node }: Subject): string {
  const config = analysis.project.config(node.id);
  const strategy = analysis.project.incrementalStrategy(node.id);
  const key = asTexts(config.unique_key).join(', ');
  const version = statedVersion(analysis, node)?.text;
  const traits = [
    node.kind === 'model' ? asText(config.materialized) : node.kind,
    strategy && `${strategy}${key && ` on ${key}`}`,
    version && `version ${version}`,
  ];
  return `${node.label} (${traits.filter(Boolean).join(', ')}) ${session.pathOf(node.file)}`;
}

function grainLines(analysis: Analysis, { id }: Node): string[] {
  const summary = analysis.summary(id);
  const keysOf = (facts: Summary) =>
    keysOfSummary(facts).map((key) => ({ ...key, columns: key.columns.map(({ name }) => name) }));
  const [first, ...others] = summary ? keysOf(summary) : [];
  if (!first) return ['Grain: not known. Do not assume that any column is unique.'];
  const whole = (key: { columns: readonly string[]; ignoresNulls: boolean }) =>
    key.columns.length > 1
      ? `one row per (${key.columns.join(', ')})${key.ignoresNulls ? ' (NULLs aside)' : ''}`
      : grainText(key);
  const why = fitted([...new Set(first.proof.steps.map(({ says }) => says))], '; ');
  const contract = analysis.contract(id);
  const own = contract && keysOf(contract.own);
  const isShown = ({ columns }: { columns: readonly string[] }) =>
    [first, ...others].some((key) => key.columns.join() === columns.join());
  const rest = [
    ...others.map((key) => `also ${whole(key)}`),
    ...(own?.length === 0 ? ['the SQL alone proves no key'] : []),
    ...(own ?? []).filter((key) => !isShown(key)).map((key) => `the SQL alone gives ${whole(key)}`),
  ];
  return [
    `Grain: ${whole(first)} [${first.proof.origin}${why && `: ${why}`}]`,
    ...line('Other keys', rest, '; '),
  ];
}

function columnLines(analysis: Analysis, { id }: Node): string[] {
  const summary = analysis.summary(id);
  const columns = summary?.columns ?? [];
  const names = (some: readonly SummaryColumn[]) => some.map(({ name }) => name);
  const groups = (keyOf: (column: SummaryColumn) => string | undefined) =>
    [...grouped(columns, keyOf)].map(
      ([key, some]) => `${fitted(names(some), ', ', WIDTHS.group)} (${key})`,
    );
  const from = summary?.passesOn.map(({ relation }) => relation).join(', ');
  const extent = summary?.open === false ? '' : `, and any others${from ? ` of ${from}` : ''}`;
  const never = columns.filter(({ nullability }) => verdictOf(nullability) === 'never');
  const made = (column: SummaryColumn) => {
    const provenance = provenanceOf(column);
    return provenance === 'carried' || provenance === 'from_source' ? undefined : provenance;
  };
  return [
    `Columns (${columns.length}${extent}): ${fitted(names(columns), ', ', COLUMNS_WIDTH) || 'none known'}`,
    ...line('Made here', groups(made), '; '),
    ...line('Never NULL', names(never)),
    ...line(
      'Can be NULL',
      groups(({ nullability }) => nullability.causes[0]?.says),
      '; ',
    ),
    ...line(
      'Values',
      columns.flatMap((each) => (each.set ? `${each.name} ${valuesText(each)}` : [])),
      '; ',
    ),
    ...line(
      'Domain types',
      groups(({ domain }) => domain && domainText(domain)),
      '; ',
    ),
  ];
}

function columnDetail(subject: Subject, asked: string): string {
  const { analysis } = subject.project;
  const name = columnOfSubject(subject, asked);
  const column = columnOf(analysis, name);
  const sources = sourcesOf(analysis, name).map((each) => `${each.relation}.${each.column}`);
  const cause = column?.nullability.causes[0];
  const never = column && verdictOf(column.nullability) === 'never';
  const description = descriptionOf(analysis, name)?.text;
  const facts = [
    column?.type && typeText(column.type),
    column?.domain && domainText(column.domain),
    column && provenanceOf(column)?.replace('_', ' '),
    column?.lineage.change && `by ${changeText(column.lineage.change.by)}`,
    sources.length > 0 && `from ${fitted(sources, ', ', WIDTHS.sources)}`,
    cause ? `can be NULL because of ${cause.says}` : never ? 'never NULL' : 'NULL not ruled out',
    column?.set && valuesText(column),
    description && `"${clipped(description, MAX_DESCRIPTION)}"`,
  ];
  return `${name.column}: ${facts.filter(Boolean).join('; ')}`;
}

function valuesText({ set }: SummaryColumn): string {
  const members = set?.members.map((each) => (set.type === 'string' ? `'${each}'` : each));
  return `in (${fitted(members ?? [], ', ', WIDTHS.values)})`;
}

function domainText({ names: [type = ''], fields }: Domain): string {
  const given = fields.map(({ name, members }) =>
    members?.length === 1 ? `, ${name} ${members.join()}` : `, by ${name}`,
  );
  return type + given.join('');
}

function filtersOf(analysis: Analysis, { id }: Node): string[] {
  const filters = analysis.contract(id)?.filters.filter(({ lookUp, idle }) => !lookUp && !idle);
  return [...new Set(filters?.map(({ text }) => clipped(text, MAX_FILTER)))];
}

function parentsOf(analysis: Analysis, { id }: Node): string[] {
  const { project } = analysis;
  const { edges } = analysis.digest(id);
  return project.parents(id).flatMap((parent) => {
    const joinedOn = edges.find(({ node }) => node === parent)?.joinedOn ?? [];
    const how =
      joinedOn.length > 0 ? ` (joined on ${fitted(joinedOn, ', ', WIDTHS.joinKeys)})` : '';
    return (project.node(parent)?.label ?? parent) + how;
  });
}

function readersLine(analysis: Analysis, { id }: Node): string {
  const { project, graph } = analysis;
  const readers = graph.children(id).map((child) => {
    const sums = analysis
      .digest(child)
      .edges.some((it) => it.node === id && it.aggregated.length > 0);
    return (project.node(child)?.label ?? child) + (sums ? ' (aggregates)' : '');
  });
  const exposures = project.exposures().filter(({ dependsOn }) => dependsOn.includes(id));
  const all = [...exposures.map(({ name }) => `exposure ${name}`), ...readers];
  if (all.length === 0) return 'Read by: nothing in this project';
  return `Read by: ${fitted(all)}; ${counted(graph.descendants(id).length, 'model')} downstream in all`;
}
