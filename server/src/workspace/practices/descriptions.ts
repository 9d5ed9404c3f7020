import { grouped } from '../../../../shared/src/grouped';
import { listed, quoted } from '../../facts/evidence';
import { modelHasNoDescription, sourceHasNoDescription } from '../../rules/practices/unclassed';
import type { Vertex } from './dag';
import { entryOf, sourceEntryOf, sourceOf } from './places';
import type { Practice } from './practice';

export const DESCRIPTIONS: readonly Practice[] = [
  {
    text: modelHasNoDescription,
    *rows(dag) {
      for (const subject of dag.subjects('model')) {
        const described = isDescribed(subject);
        const { label: resource_name, access, columns } = subject;
        if (described === false) {
          const cells = { resource_name, model_type: dag.layerOf(subject) };
          yield { table: 'undocumented_models', subject, cells };
        }
        if (access !== 'public' || described === undefined) continue;
        if (described && columns.length > 0 && bareColumns(subject).length === 0) continue;
        yield { table: 'undocumented_public_models', subject, cells: { resource_name, access } };
      }
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const isPublic = rows.some(({ table }) => table === 'undocumented_public_models');
      const bare = bareColumns(subject);
      const listsNone = subject.kind === 'model' && subject.columns.length === 0;
      const faults = [
        subject.description === '' && 'has no description',
        isPublic && listsNone && 'lists no columns',
        isPublic && bare.length > 0 && `does not describe ${listed(bare)}`,
      ].filter((each) => each !== false);
      return {
        at: entryOf(subject, dag),
        message: `${isPublic ? 'The public model ' : ''}${quoted(subject.label)} ${faults.join(' and ')}.`,
      };
    },
  },
  {
    text: sourceHasNoDescription,
    *rows(dag) {
      const tables = dag.subjects('source').filter((it) => isDescribed(it) !== undefined);
      const inBare = tables.filter(({ sourceDescription }) => sourceDescription === '');
      for (const [subject] of grouped(inBare, (it) => sourceOf(it).id).values()) {
        const cells = { source_name: subject.sourceName };
        yield { table: 'undocumented_sources', subject, group: sourceOf(subject), cells };
      }
      for (const subject of tables.filter((it) => !isDescribed(it)))
        yield {
          table: 'undocumented_source_tables',
          subject,
          cells: { resource_name: subject.label },
        };
    },
    word: ([{ subject, group }], dag) => ({
      at: group ? sourceEntryOf(subject, dag) : entryOf(subject, dag),
      message: `The source ${group ? quoted(group.label) : `table ${quoted(subject.label)}`} has no description.`,
    }),
  },
];

/** Undefined if that cannot be told. */
export function isDescribed({ description, doubts }: Vertex): boolean | undefined {
  if (description !== '') return true;
  return (doubts.description ?? doubts.properties) === undefined ? false : undefined;
}

function bareColumns(vertex: Vertex): string[] {
  const columns = vertex.kind === 'exposure' ? [] : vertex.columns;
  return columns.filter(({ description }) => description === '').map(({ name }) => name);
}
