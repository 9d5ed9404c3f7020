import { quoted } from '../../../facts/evidence';
import { columnFinder } from '../../../facts/names';
import { batchesOf } from '../batches';
import type { Family } from '../family';
import { outputColumns } from '../outline';
import { readingOf } from '../reading';

/** The first few ways for NULL to arise say what it stands for. */
const MAX_CAUSES = 3;

export const nullMeaning: Family = {
  name: 'null_meaning',
  version: 1,
  summary: 'What NULL stands for, in the model where it arises.',
  type: 'choice',
  options: {
    unknown_value:
      'There is a real value, but it was not recorded, could not be read or was not found.',
    not_applicable: 'There can be no value for this kind of row, now or later.',
    not_yet: 'The value will come when something happens that has not happened so far.',
    means_zero: 'There was nothing to count or add up, so the true value is 0.',
    cannot_tell: 'The name, the expression and the cause do not show which of these it is.',
  },
  rules: [],
  *ask(node, { analysis }) {
    const reading = readingOf(node, analysis);
    if (!reading) return;
    // With the model's tests, as `not_null` takes every cause away.
    const tested = columnFinder(reading.model.summary.columns);
    const nullable = outputColumns(reading).flatMap((column) => {
      // Of a NULL that is only handed down, the state would show nothing but a name.
      const all = tested(column.name)?.nullability.causes ?? [];
      const causes = all
        .filter(({ unlikely, site }) => !unlikely && site.node === node.id)
        .map(({ says }) => says.toLowerCase());
      if (causes.length === 0 || column.facts.lineage.provenance === 'constant') return [];
      return [{ ...column, causes: [...new Set(causes)].sort().slice(0, MAX_CAUSES) }];
    });
    for (const batch of batchesOf(nullable)) {
      const columns = batch.map(
        ({ name, expression, causes }) => [name, { expression, null_because_of: causes }] as const,
      );
      yield {
        state: { ...reading.heading, columns: Object.fromEntries(columns) },
        questions: batch.map(({ name, at }) => ({
          about: [name],
          instructions: `On a row of \`table\` where the column ${JSON.stringify(name)} of \`columns\` is NULL, what does that NULL stand for?`,
          title: `What does NULL stand for in ${quoted(name)} of ${quoted(node.label)}?`,
          column: name,
          at,
        })),
      };
    }
  },
};
