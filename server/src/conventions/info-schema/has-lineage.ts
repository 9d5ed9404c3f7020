import { z } from 'zod';
import { quoted } from '../../facts/evidence';
import type { Lineage } from '../../facts/facts';
import { unquoted } from '../../facts/names';
import { pattern } from '../pattern';
import { columnBreach } from '../shapes/column-places';
import { shape } from '../shapes/shape';
import { lineageOf } from './lineage';
import { unknown } from './shape';

export const columnsHaveLineage = shape({
  summary: 'Each column of a model is made from something in its parents.',
  on: 'model',
  parameters: z.object({ exclude_column_name_pattern: pattern.optional() }),
  passRestsOn: ['properties'],
  *check(model, { exclude_column_name_pattern: excluded }, context) {
    const { analysis } = context;
    const { id, language, config, dependsOn, doubts } = model;
    if (language === 'python' || config.materialized === 'ephemeral') return;
    if (dependsOn.nodes.length === 0) {
      if (doubts.nodes !== undefined) yield { undecided: doubts.nodes };
      return;
    }
    // An empty pattern excludes nothing, though it matches everything.
    const matters = (name: string) => !excluded?.source || !excluded.matches(name);
    const { columns, gap } = lineageOf(id, context);
    const { summary } = analysis.digest(id);
    if (gap !== undefined) yield unknown(gap, context);

    for (const { name, links, gap: untraced } of columns.values())
      if (matters(name) && links.length === 0 && untraced !== undefined)
        yield unknown(untraced, context);
    for (const { name, lineage } of summary?.columns ?? [])
      if (name !== '' && matters(name) && readsNothing(lineage))
        yield* columnBreach('sql', [model, name], 'is made from no column of a parent', context);

    // A dotted name is a field of a struct.
    const absent = model.columns.filter(
      ({ name }) =>
        !name.includes('.') && matters(name) && !columns.has(unquoted(name).toLowerCase()),
    );
    if (absent.length === 0) return;
    const isSure = analysis.hasDerivedColumns(id);
    for (const { name } of absent) {
      const predicate = 'is declared, but the SQL does not produce it';
      if (isSure) yield* columnBreach('yaml', [model, name], predicate, context);
      else yield unknown(`it is not known whether the SQL produces ${quoted(name)}`, context);
    }
  },
});

/** `count(*)` and `row_number()` read no column, but are made from a parent's rows. */
function readsNothing({ complete, sources, provenance }: Lineage): boolean {
  return complete && sources.length === 0 && MADE_HERE.includes(provenance);
}

const MADE_HERE: readonly Lineage['provenance'][] = ['constant', 'computed'];
