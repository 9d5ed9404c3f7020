import { columnsOf } from '../../facts/declared';
import { quoted } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import { below } from '../../project/data';
import type { PromisedTable } from '../../project/data-contracts';
import type { Node, NodeId, YamlPath } from '../../project/node';
import { mayBeBuiltIn } from '../../rules/contracts/bare-words';
import { columnListOf, missingColumn } from '../../rules/contracts/missing-column';
import { likelyName } from '../../rules/contracts/likely-name';
import type { Analysis } from '../analysis';
import type { Raised } from '../findings/raised';

/** The columns that a model's own tests read and its SQL does not give. */
export function missingTestedColumns(node: Node, analysis: Analysis): Raised[] {
  const { assertions, columns } = analysis.project.properties(node.id);
  const named = assertions
    .filter(({ by }) => by === 'test')
    .flatMap((test) =>
      columnsOf(test).map((name): Named => {
        const entry = columns.find((it) => it.name === name && isBelow(it.at, test.at));
        const at = entry ? below(entry.at, 'name') : test.at;
        return {
          table: node.id,
          name,
          at,
          by: 'test',
          harm: `its \`${test.name}\` test cannot run`,
        };
      }),
    );
  return missingAmong(named, node, analysis);
}

/** The same for the far end of its `relationships` tests, which is no parent of the node. */
export function missingRelatedColumns(node: Node, analysis: Analysis): Raised[] {
  const named = analysis.project.properties(node.id).assertions.flatMap((test): Named[] => {
    if (test.kind !== 'relationship' || test.by !== 'test' || test.to === undefined) return [];
    const harm = `this test of ${quoted(node.label)} cannot run`;
    return [{ table: test.to, name: test.field, at: test.at, by: `test to ${test.to}`, harm }];
  });
  return missingAmong(named, node, analysis);
}

export function missingPromisedColumns(
  node: Node,
  promises: readonly PromisedTable[],
  analysis: Analysis,
): Raised[] {
  const harm = 'it breaks this data contract';
  const named = promises.flatMap(({ columns }) =>
    columns.map((column) => ({ ...column, table: node.id, by: 'data contract', harm })),
  );
  // The promise is what stands, so it is not offered for rewriting.
  return missingAmong(named, node, analysis).map((raised) => ({ ...raised, fixes: [] }));
}

/** A column that YAML names. */
interface Named {
  readonly table: NodeId;
  readonly name: string;
  readonly at: YamlPath;
  readonly by: string;
  readonly harm: string;
}

function missingAmong(named: readonly Named[], node: Node, analysis: Analysis): Raised[] {
  const { project, hasDerivedColumns: isDerived } = analysis;
  const finders = new Map<NodeId, ReturnType<typeof columnFinder>>();
  const found = new Map<string, Raised>();
  for (const { table, name, at, by, harm } of named) {
    const summary = analysis.summary(table);
    if (!summary || summary.open) continue;
    const find = finders.get(table) ?? columnFinder(summary.columns);
    finders.set(table, find);
    const key = `${by} ${name.toLowerCase()}`;
    if (find(name) || found.has(key) || mayBeBuiltIn(name) || !isDerived(table)) continue;
    const place = project.locate(at);
    if (!place) continue;

    const label = quoted(project.node(table)?.label ?? table);
    const nearest = likelyName(
      name,
      summary.columns.map((column) => column.name),
    );
    const words = analysis.lines(place.file).text.slice(place.start, place.end).matchAll(/\w+/g);
    const [word, ...others] = [...words].filter(([text]) => text === name);
    const start = place.start + (word?.index ?? 0);
    const canFix = word && others.length === 0 && nearest !== undefined && /^\w+$/.test(nearest);
    const edits = canFix ? [{ start, end: start + name.length, text: nearest }] : [];
    found.set(key, {
      rule: missingColumn.name,
      severity: 'error',
      at: { node: node.id, kind: 'yaml', at },
      about: [by, name],
      message:
        `${label} has no column ${quoted(name)}, so ${harm}.` +
        (nearest ? ` The nearest is ${quoted(nearest)}.` : ''),
      related: [{ at: columnListOf(table, summary, nearest), message: `The columns of ${label}` }],
      evidence: key,
      fixes: edits.map((edit) => ({
        title: `Change to ${edit.text}`,
        file: place.file,
        edits: [edit],
      })),
    });
  }
  return [...found.values()];
}

function isBelow(outer: YamlPath, inner: YamlPath): boolean {
  return outer.file === inner.file && outer.path.every((step, index) => inner.path[index] === step);
}
