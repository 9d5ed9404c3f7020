import { columnFinder } from '../facts/names';
import { below } from '../project/data';
import type { Fault, Node, Properties, YamlPath } from '../project/node';
import { RULE_TEXTS } from '../rules/catalogue';
import { isConvention } from '../../../shared/src/convention-names';
import { didYouMean } from '../text/nearest';
import type { Analysis } from './analysis';
import { hasSql } from './model';
import { readAssert } from './row-condition';
import { settingsFileOf } from './findings/waivers';

/** A name in the settings, and where it is written. */
interface Named {
  readonly name: string;
  readonly at: YamlPath;
  readonly part?: 'key';
}

/** What is wrong in `grainline.yml` and `meta.grainline`. A misspelt name would do nothing. */
export function settingsFaults(analysis: Analysis): Fault[] {
  return [
    ...analysis.project.settingsFaults(),
    ...unknownRules(analysis),
    ...unknownColumns(analysis),
    ...unusableAsserts(analysis),
  ];
}

function unknownRules(analysis: Analysis): Fault[] {
  const known = RULE_TEXTS.map(({ name }) => name);
  return rulesNamed(analysis)
    .filter(({ name }) => !known.includes(name) && !isConvention(name))
    .map((each) =>
      faultAt(analysis, each, `Unknown rule "${each.name}".${didYouMean(each.name, known)}`),
    );
}

/** Under `rules` and `waivers` in `grainline.yml`. */
export function rulesNamed({ project }: Analysis): Named[] {
  const file = settingsFileOf(project);
  const { rules, waivers } = project.settings();
  return [
    ...Object.keys(rules).map((name) => ({
      name,
      at: { file, path: ['rules', name] },
      part: 'key' as const,
    })),
    ...waivers.map(({ rule }, index) => ({
      name: rule,
      at: { file, path: ['waivers', index, 'rule'] },
    })),
  ];
}

/** An entry that several nodes share, as a model's versions do, need only fit one of them. */
function unknownColumns(analysis: Analysis): Fault[] {
  const { project } = analysis;
  const faults = new Map<string, Fault>();
  const excused = new Set<string>();
  for (const node of project.nodesWithSettings()) {
    const names = columnsNamed(project.properties(node.id)).filter(
      ({ at }) => node.own || at.file === settingsFileOf(project),
    );
    const columns = names.length > 0 ? completeColumns(analysis, node) : undefined;
    const find = columnFinder(columns ?? []);
    for (const named of names) {
      const key = JSON.stringify(named);
      if (!columns || find(named.name)) excused.add(key);
      else {
        const hint = didYouMean(
          named.name,
          columns.map(({ name }) => name),
        );
        faults.set(
          key,
          faultAt(analysis, named, `"${node.label}" has no column "${named.name}".${hint}`),
        );
      }
    }
  }
  return [...faults].flatMap(([key, fault]) => (excused.has(key) ? [] : fault));
}

/** Those that `grainline assertions` would refuse for every node that has them. */
function unusableAsserts(analysis: Analysis): Fault[] {
  const { project } = analysis;
  const { dialect } = project.engine();
  // That command may yet be told the dialect.
  if (dialect.name === 'generic') return [];
  const faults = new Map<string, Fault>();
  const excused = new Set<string>();
  for (const node of project.nodesWithSettings()) {
    for (const { condition, at } of project.properties(node.id).settings?.assert ?? []) {
      if (!node.own && at.file !== settingsFileOf(project)) continue;
      const names = completeColumns(analysis, node)?.map(({ name }) => name);
      const columns = { label: node.label, names: names ?? [], open: !names };
      const read = readAssert(condition, columns, dialect);
      if ('fault' in read) faults.set(JSON.stringify(at), faultAt(analysis, { at }, read.fault));
      else excused.add(JSON.stringify(at));
    }
  }
  return [...faults].flatMap(([key, fault]) => (excused.has(key) ? [] : fault));
}

function columnsNamed({ settings, assertions }: Properties): Named[] {
  const listed = (names: readonly string[], at: YamlPath) =>
    names.map((name, index) => ({ name, at: below(at, index) }));
  return [
    ...(settings?.columns ?? []).flatMap(({ name, fields, at }): Named[] => [
      { name, at, part: 'key' },
      ...Object.entries(fields).flatMap(([field, given]) =>
        typeof given === 'object' ? { name: given.column, at: below(at, field, 'column') } : [],
      ),
    ]),
    ...assertions.flatMap((assertion) => {
      const { by, at } = assertion;
      if (by === 'setting' && assertion.kind === 'unique') return listed(assertion.columns, at);
      if (by !== 'setting' || assertion.kind !== 'determines') return [];
      return [
        ...listed(assertion.from, below(at, 'from')),
        ...listed(assertion.to, below(at, 'to')),
      ];
    }),
  ];
}

function completeColumns(analysis: Analysis, node: Node) {
  // The catalog's list may be older than the code.
  const summary = hasSql(node)
    ? analysis.digest(node.id).summary
    : node.language === 'python'
      ? undefined
      : analysis.summary(node.id);
  return summary?.open === false ? summary.columns : undefined;
}

/** A fault in a value of the settings or of dbt's properties. */
export function faultAt(
  { project }: Analysis,
  { at, part }: Omit<Named, 'name'>,
  message: string,
): Fault {
  const { file } = at;
  if (/\.ya?ml$/.test(file)) {
    const place = project.locate(at, part);
    return { file, span: place && { start: place.start, end: place.end }, message };
  }
  // `meta` was set by `config()`, in SQL.
  const [node] = project.nodesIn(file);
  const calls = (node && project.render(node.id).branches?.[0].calls) ?? [];
  const spans = calls.map((call) =>
    call.kind === 'config' ? call.arguments.get('meta') : undefined,
  );
  return { file, span: spans.findLast(Boolean), message };
}
