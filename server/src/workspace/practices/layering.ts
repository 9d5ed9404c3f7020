import { listed, quoted } from '../../facts/evidence';
import { stagingReadsStaging } from '../../rules/practices/adjudicate';
import {
  readsRawSourceOutsideStaging,
  stagingReadsDownstream,
} from '../../rules/practices/enforce';
import type { Dag, Vertex } from './dag';
import { atRefs } from './places';
import { labelsOf, othersIn, type Practice, type Row } from './practice';
import type { Table } from './tables';

const LATER: readonly (string | undefined)[] = ['intermediate', 'marts'];

/** Which layer may read which. */
export const LAYERING: readonly Practice[] = [
  {
    text: stagingReadsDownstream,
    *rows(dag) {
      for (const child of dag.subjects('model').filter((it) => dag.layerOf(it) === 'staging'))
        for (const parent of dag.parents(child))
          if (parent.kind === 'model' && LATER.includes(dag.layerOf(parent)))
            yield edge('staging_dependent_on_marts_or_intermediate', parent, child, dag);
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const parents = othersIn(rows);
      const message = `The staging model ${quoted(subject.label)} reads ${listed(labelsOf(parents))}, from a later layer.`;
      return { ...atRefs(subject, parents, dag), message };
    },
  },
  {
    text: stagingReadsStaging,
    *rows(dag) {
      const isStaging = (vertex: Vertex) => dag.layerOf(vertex) === 'staging';
      for (const child of dag.subjects('model', 'snapshot').filter(isStaging))
        for (const parent of dag.parents(child).filter(isStaging))
          yield edge('staging_dependent_on_staging', parent, child, dag);
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const parents = othersIn(rows);
      const message = `The staging ${subject.kind} ${quoted(subject.label)} reads ${listed(labelsOf(parents))}, also in staging.`;
      return { ...atRefs(subject, parents, dag), message };
    },
  },
  {
    text: readsRawSourceOutsideStaging,
    alsoClassed: 'adjudicate',
    *rows(dag) {
      for (const child of dag.subjects('model', 'snapshot')) {
        const parents = dag.parents(child);
        const sources = parents.filter(({ kind }) => kind === 'source');
        if (LATER.includes(dag.layerOf(child)))
          for (const source of sources)
            yield edge('marts_or_intermediate_dependent_on_source', source, child, dag);
        if (
          child.kind === 'model' &&
          sources.length > 0 &&
          parents.some((it) => it.kind === 'model')
        )
          for (const parent of parents) yield edge('direct_join_to_source', parent, child, dag);
        if (sources.length < 2) continue;
        const cells = { child: child.label, source_parents: labelsOf(sources).join(', ') };
        yield { table: 'multiple_sources_joined', subject: child, others: sources, cells };
      }
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const sourcesIn = (table: Table) =>
        othersIn(rows.filter((row) => row.table === table)).filter(({ kind }) => kind === 'source');
      const reads = (sources: readonly Vertex[], rest: string) => ({
        ...atRefs(subject, sources, dag),
        message: `${quoted(subject.label)} reads the source${sources.length > 1 ? 's' : ''} ${listed(labelsOf(sources))}${rest}`,
      });
      const late = sourcesIn('marts_or_intermediate_dependent_on_source');
      const beside = sourcesIn('direct_join_to_source');
      const several = sourcesIn('multiple_sources_joined');
      if (late.length > 0)
        return reads(
          late,
          ` from the ${quoted(dag.layerOf(subject) ?? '')} layer.${staged(late, dag)}`,
        );
      if (beside.length > 0) return reads(beside, ` beside a model.${staged(beside, dag)}`);
      if (several.length === 0) return undefined;
      return {
        ...reads(several, ', where each usually has a staging model of its own.'),
        class: 'adjudicate',
      };
    },
  },
];

function edge(table: Table, parent: Vertex, child: Vertex, dag: Dag): Row {
  const cells = {
    parent: parent.label,
    parent_resource_type: parent.kind,
    parent_model_type: dag.layerOf(parent),
    child: child.label,
    child_resource_type: child.kind,
    child_model_type: dag.layerOf(child),
  };
  return { table, subject: child, others: [parent], cells };
}

/** The model to read instead, where there is just one. */
function staged([source, another]: readonly Vertex[], dag: Dag): string {
  const [only, ...more] = (source && !another ? dag.children(source) : []).filter(
    (it) => dag.layerOf(it) === 'staging' && dag.allParents(it).length === 1,
  );
  return only && more.length === 0 ? ` Its staging model is ${quoted(only.label)}.` : '';
}
