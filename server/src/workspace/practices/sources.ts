import { counted } from '../../../../shared/src/counted';
import { listed, quoted } from '../../facts/evidence';
import { dig } from '../../project/data';
import type { SourceResource } from '../../project/resources/resource';
import { sourceReadDirectlyByManyModels } from '../../rules/practices/adjudicate';
import { sourceDeclaredTwice } from '../../rules/practices/enforce';
import { sourceFreshnessUndeclared } from '../../rules/practices/recommend';
import { sourceIsNeverUsed } from '../../rules/practices/unclassed';
import { grouped } from './grouped';
import { atReaders, entryOf, sourceEntryOf, sourceOf } from './places';
import { labelsOf, type Practice } from './practice';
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
      for (const subject of dag.subjects('source')) {
        if (dag.allReaders(subject).length > 0 || mayHaveUnseenReader(subject, dag)) continue;
        yield { table: 'unused_sources', subject, cells: { parent: subject.label } };
      }
    },
    word: ([{ subject }], dag) => ({
      at: entryOf(subject, dag),
      message: `No model, snapshot or exposure reads the source ${quoted(subject.label)}.`,
    }),
  },
  {
    text: sourceFreshnessUndeclared,
    *rows(dag) {
      for (const tables of grouped(dag.subjects('source'), (it) => sourceOf(it).id).values()) {
        const lacking = tables.filter(lacksFreshness);
        // One threshold on the source would then mend them all.
        const isWhole = lacking.length > 1 && lacking.length === tables.length;
        for (const subject of lacking) {
          const group = isWhole ? sourceOf(subject) : undefined;
          yield {
            table: 'sources_without_freshness',
            subject,
            group,
            cells: { resource_name: subject.label },
          };
        }
      }
    },
    word(rows, dag) {
      const [{ subject, group }] = rows;
      const what = group
        ? `for ${counted(rows.length, 'table')} of the source ${quoted(group.label)}`
        : `for the source ${quoted(subject.label)}`;
      return {
        at: group ? sourceEntryOf(subject, dag) : entryOf(subject, dag),
        message: `No freshness threshold is set ${what}, so a stalled load goes unnoticed.`,
      };
    },
  },
];

function locationOf({ database, schema, alias }: SourceResource): string {
  return [database, schema, alias].filter((part) => part !== undefined).join('.');
}

function lacksFreshness({ freshness, doubts }: SourceResource): boolean {
  const isSet = (level: string) => Boolean(dig(freshness, level, 'count'));
  return !isSet('warn_after') && !isSet('error_after') && !doubts.config && !doubts.properties;
}
