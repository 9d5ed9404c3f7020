import { columnFinder } from '../facts/names';
import { below } from '../project/data';
import type { Fault, Node, Properties, YamlPath } from '../project/node';
import { RULE_TEXTS } from '../rules/catalogue';
import { isConvention } from '../rules/convention-names';
import { didYouMean } from '../text/nearest';
import type { Analysis } from './analysis';
import { hasSql } from './model';
import { settingsFileOf } from './waivers';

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
  ];
}

function unknownRules(analysis: Analysis): Fault[] {
  const file = settingsFileOf(analysis.project);
  const { rules, waivers } = analysis.project.settings();
  const known = RULE_TEXTS.map(({ name }) => name);
  const named: Named[] = [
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
  return named
    .filter(({ name }) => !known.includes(name) && !isConvention(name))
    .map((each) =>
      faultAt(analysis, each, `Unknown rule "${each.name}".${didYouMean(each.name, known)}`),
    );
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

function faultAt({ project }: Analysis, { at, part }: Named, message: string): Fault {
  // `meta` can also be set by `config()`, in SQL.
  const place = /\.ya?ml$/.test(at.file) ? project.locate(at, part) : undefined;
  return { file: at.file, span: place && { start: place.start, end: place.end }, message };
}
