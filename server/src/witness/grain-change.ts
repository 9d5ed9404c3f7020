import type { WitnessOutcome } from '../../../shared/src/witness';
import { listed, quoted } from '../facts/evidence';
import { keysOfSummary } from '../facts/keys';
import { columnFinder } from '../facts/names';
import type { Relation } from '../plan/plan';
import { outputOf } from '../plan/walk';
import type { Analysis } from '../workspace/analysis';
import type { Comparison, ModelChange } from '../workspace/comparison/comparison';
import { together } from './checks/grouped-call';
import type { Database } from './database';
import { alike, indexesIn } from './differences';
import { referenceTo } from './emit/steps';
import { leavesOf, wholeColumns } from './extent';
import { Layout, Routes } from './layout';
import { inputTable, resultTable } from './present';
import { reasonOf, standInNotes } from './prove';
import type { Aim } from './rows/aim';
import { candidatesFor } from './rows/candidates';
import { search, type Budget } from './search';
import { subjectOf } from './suspect';
import type { Data } from './tables';
import { Trial, type Seen } from './trial';
import { cellText, rowsText } from './wording';

/** A model seldom has more keys than this that an edit could move. */
const MAX_KEYS = 3;

interface Side {
  readonly name: 'before' | 'after';
  readonly layout: Layout;
  readonly keys: readonly (readonly string[])[];
}

/** Wrong: on the same rows, columns that tell one side's rows apart repeat on the other. */
export async function proveGrainChange(
  change: ModelChange,
  comparison: Comparison,
  database: Database,
  budget: Budget,
): Promise<WitnessOutcome> {
  const before = sideOf('before', change, comparison.baseline);
  const after = sideOf('after', change, comparison.present);
  if (!before || !after) return { kind: 'none', reason: 'The model cannot be read on both sides.' };
  const tables = Layout.tablesOf([after.layout, before.layout]);
  const failures = [];
  for (const [unique, other] of [
    [before, after],
    [after, before],
  ] as const) {
    for (const key of unique.keys.filter((each) => !other.keys.some((it) => isPart(it, each)))) {
      const { root } = other.layout;
      const find = columnFinder(outputOf(root));
      // Where the key's columns are gone, only the number of rows can show the change.
      const shared = key.flatMap((name) => find(name) ?? []);
      const twins = twinsIn(other.layout, key);
      const confirm = async (data: Data) => {
        const repeating = await (await Trial.of(other.layout, data, database)).result();
        const group = sharing(repeating, key);
        if (!group) return undefined;
        const distinct = await (await Trial.of(unique.layout, data, database)).result();
        const isApart = distinct.rows.length > 0 && !sharing(distinct, key);
        const isShown =
          shared.length === key.length || distinct.rows.length < repeating.rows.length;
        return isApart && isShown ? { repeating, group, distinct } : undefined;
      };
      const { root: top } = unique.layout;
      const aims = [
        [other.layout, twins],
        [unique.layout, { through: [top], blamed: top }],
      ] as const;
      const needsOwn = tables.some((table) => !other.layout.inputOf(table));
      const outcome = await search(
        candidatesFor(tables, aims.slice(0, needsOwn ? 2 : 1)),
        confirm,
        budget,
      );
      if (outcome.kind === 'none') {
        failures.push(outcome);
        continue;
      }
      const { repeating, group, distinct } = outcome.found;
      const [was, is] = unique === before ? [distinct, repeating] : [repeating, distinct];
      const values = shared.map(
        (column) =>
          `${quoted(column.name)} ${cellText(group[0].cells[repeating.columns.indexOf(column)])}`,
      );
      const explanation =
        `The same input gave ${rowsText(was.rows.length)} before and gives ${is.rows.length} now` +
        (values.length > 0
          ? `: ${values.join(' with ')} ${other === after ? 'is now' : 'was'} on ${group.length} rows.`
          : `: it ${other === after ? 'was' : 'is now'} ${key[0] ? `one row per ${listed(key)}` : 'a single row'}.`);
      const table = (name: string, seen: Seen) =>
        resultTable(
          name,
          seen,
          indexesIn(seen, (row) => group.includes(row)),
          key,
        );
      const notes = [...new Set([before, after].flatMap(({ layout }) => standInNotes(layout)))];
      const witness = {
        inputs: tables.map((each) => inputTable(each, outcome.candidate, explanation)),
        results: [table(before.name, was), table(after.name, is)],
        explanation,
        whole: before.layout.program.whole && after.layout.program.whole,
        ...(notes.length > 0 && { note: notes.join(' ') }),
      };
      return { kind: 'found', witness };
    }
  }
  return { kind: 'none', reason: reasonOf(failures, budget) };
}

/** Two rows that agree on a key's columns: in the result, or else in an input that has them. */
function twinsIn(layout: Layout, key: readonly string[]): Aim {
  const { root } = layout;
  const named = (relation: Relation) =>
    outputOf(relation).filter(({ name }) => key.includes(name.toLowerCase()));
  const input = leavesOf(root, layout, []).find((leaf) => named(leaf).length > 0);
  const through = input && named(root).length < key.length ? [root, input] : [root];
  const at = new Map(through.map((each) => [each, together(named(each).map(referenceTo))]));
  return { through, count: 2, varied: root, blamed: root, at };
}

function sideOf(name: Side['name'], { node }: ModelChange, analysis: Analysis): Side | undefined {
  const model = analysis.model(node.id);
  if (!model) return undefined;
  const subject = subjectOf(model.branches[0], analysis);
  const leaves = leavesOf(subject.plan.root, new Routes(subject), []);
  const keep = leaves.flatMap((leaf) => wholeColumns(leaf, subject));
  const keys = keysOfSummary(model.branches[0].summary).slice(0, MAX_KEYS);
  return {
    name,
    layout: new Layout(subject, { keep }),
    keys: keys.map(({ columns }) => columns.map((column) => column.name.toLowerCase())),
  };
}

function isPart(part: readonly string[], key: readonly string[]): boolean {
  return part.every((name) => key.includes(name));
}

/** Rows that agree on those of a key's columns that the result has, none of which is NULL. */
function sharing({ names, rows }: Seen, key: readonly string[]) {
  const valuesOf = ({ cells }: Seen['rows'][number]) =>
    cells.filter((_, at) => key.includes(names[at]?.toLowerCase() ?? ''));
  return alike(rows, valuesOf).find(([row]) => !valuesOf(row).includes(null));
}
