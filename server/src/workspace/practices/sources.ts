import { grouped } from '../../../../shared/src/grouped';
import { counted } from '../../../../shared/src/counted';
import { listed, quoted } from '../../facts/evidence';
import { dig } from '../../project/data';
import type { SourceResource } from '../../project/resources/resource';
import { sourceReadDirectlyByManyModels } from '../../rules/practices/adjudicate';
import { sourceDeclaredTwice } from '../../rules/practices/enforce';
import { sourceFreshnessUndeclared } from '../../rules/practices/recommend';
import { sourceIsNeverUsed } from '../../rules/practices/unclassed';
import type { Dag } from './dag';
import { atReaders, entryOf, sourceEntryOf, sourceOf } from './places';
import { labelsOf, type Practice, type Rows, type Wording } from './practice';
import { mayHaveUnseenReader } from './unseen-readers';

/** How sources are declared and read. */
export const SOURCES: readonly Practice[] = [
  {
    text: sourceDeclaredTwice,
    *rows(dag) {
      const known = dag
        .all()
        .filter((it) => it.kind === 'source')
        .filter((it) => dag.counts(it) && it.doubts.relation === undefined);
      for (const [location, alike] of grouped(known, locationOf)) {
        const subject = alike.findLast(({ own }) => own);
        if (!subject || alike.length < 2) continue;
        const cells = { source_db_location: location, source_names: labelsOf(alike).join(', ') };
        yield {
          table: 'duplicate_sources',
          subject,
          others: alike.filter((it) => it !== subject),
          cells,
        };
      }
    },
    word: ([{ subject, others = [] }], dag) => ({
      at: entryOf(subject, dag),
      message: `The source ${quoted(subject.label)} is the same table as ${listed(labelsOf(others))}.`,
      related: others.map((it) => ({
        at: entryOf(it, dag),
        message: `${quoted(it.label)} is declared here`,
      })),
    }),
  },
  {
    text: sourceReadDirectlyByManyModels,
    *rows(dag) {
      for (const subject of dag.subjects('source')) {
        const others = dag.children(subject).filter(({ kind }) => kind === 'model');
        if (others.length < 2) continue;
        const cells = { parent: subject.label, model_children: labelsOf(others).join(', ') };
        yield { table: 'source_fanout', subject, others, cells };
      }
    },
    word([{ subject, others = [] }], dag) {
      const message = `The source ${quoted(subject.label)} is read by ${counted(others.length, 'model')}: ${listed(labelsOf(others))}.`;
      return { ...atReaders(subject, others, dag), message };
    },
  },
  {
    text: sourceIsNeverUsed,
    *rows(dag) {
      const isUnused = (it: SourceResource) =>
        dag.allReaders(it).length === 0 && !mayHaveUnseenReader(it, dag);
      for (const each of tablesThat(isUnused, dag))
        yield { ...each, table: 'unused_sources', cells: { parent: each.subject.label } };
    },
    word: (rows, dag) =>
      wording(rows, dag, (what) => `No model, snapshot or exposure reads ${what}.`),
  },
  {
    text: sourceFreshnessUndeclared,
    *rows(dag) {
      for (const each of tablesThat(lacksFreshness, dag))
        yield {
          ...each,
          table: 'sources_without_freshness',
          cells: { resource_name: each.subject.label },
        };
    },
    word: (rows, dag) =>
      wording(
        rows,
        dag,
        (what) => `No freshness threshold is set for ${what}, so a stalled load goes unnoticed.`,
      ),
  },
];

/** What holds of every table of a source is one fact, about the source. */
function tablesThat(holds: (table: SourceResource) => boolean, dag: Dag) {
  return [...grouped(dag.subjects('source'), (it) => sourceOf(it).id).values()].flatMap(
    (tables) => {
      const found = tables.filter(holds);
      const group =
        found.length > 1 && found.length === tables.length ? sourceOf(tables[0]) : undefined;
      return found.map((subject) => ({ subject, group }));
    },
  );
}

function wording(rows: Rows, dag: Dag, say: (what: string) => string): Wording {
  const [{ subject, group }] = rows;
  if (!group)
    return { at: entryOf(subject, dag), message: say(`the source ${quoted(subject.label)}`) };
  const what = `the ${counted(rows.length, 'table')} of the source ${quoted(group.label)}`;
  return { at: sourceEntryOf(subject, dag), message: say(what) };
}

function locationOf({ database, schema, alias }: SourceResource): string {
  return [database, schema, alias].filter((part) => part !== undefined).join('.');
}

function lacksFreshness({ freshness, doubts }: SourceResource): boolean {
  const isSet = (level: string) => Boolean(dig(freshness, level, 'count'));
  return !isSet('warn_after') && !isSet('error_after') && !doubts.config && !doubts.properties;
}
