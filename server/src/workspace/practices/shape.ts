import { counted } from '../../../../shared/src/counted';
import { listed, quoted } from '../../facts/evidence';
import {
  modelHasManyLeafChildren,
  modelRefsNothing,
  rejoinsAnUpstreamConcept,
  tooManyJoins,
} from '../../rules/practices/adjudicate';
import type { Dag, Vertex } from './dag';
import { atReaders, atRefs, definitionOf, mentionOf } from './places';
import { labelsOf, othersIn, type Practice } from './practice';
import { mayHaveUnseenReader } from './unseen-readers';

/** The shape of the graph around a model, whatever its layer. */
export const SHAPE: readonly Practice[] = [
  {
    text: modelHasManyLeafChildren,
    // A source with many readers has a finding of its own.
    *rows(dag) {
      for (const subject of dag.subjects('model', 'snapshot', 'seed')) {
        const others = dag.children(subject).filter((it) => it.kind === 'model' && isLeaf(it, dag));
        if (others.length === 0 || others.length < dag.setup.fanout) continue;
        const cells = {
          parent: subject.label,
          parent_model_type: dag.layerOf(subject),
          leaf_children: labelsOf(others).join(', '),
        };
        yield { table: 'model_fanout', subject, others, cells };
      }
    },
    word([{ subject, others = [] }], dag) {
      const message = `${quoted(subject.label)} is read by ${counted(others.length, 'model')} that no model reads: ${listed(labelsOf(others))}.`;
      return { ...atReaders(subject, others, dag), message };
    },
  },
  {
    text: rejoinsAnUpstreamConcept,
    *rows(dag) {
      for (const subject of dag.subjects('model', 'snapshot')) {
        const parents = new Set(dag.parents(subject));
        for (const between of parents) {
          if (dag.children(between).length > 1 || mayHaveUnseenReader(between, dag)) continue;
          for (const parent of dag.parents(between).filter((it) => parents.has(it))) {
            const cells = {
              parent: parent.label,
              child: subject.label,
              parent_and_child: between.label,
            };
            const table = 'rejoining_of_upstream_concepts';
            yield { table, subject, fact: between.label, others: [between, parent], cells };
          }
        }
      }
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const [between, ...parents] = othersIn(rows);
      if (!between) return undefined;
      const message =
        `${quoted(subject.label)} reads ${listed(labelsOf(parents))} both directly and through ` +
        `${quoted(between.label)}, which no other model reads and so could be a CTE.`;
      return { ...atRefs(subject, [between, ...parents], dag), message };
    },
  },
  {
    text: tooManyJoins,
    *rows(dag) {
      for (const subject of dag.subjects('model')) {
        const others = dag.allParents(subject);
        if (others.length === 0 || others.length < dag.setup.joins) continue;
        const cells = {
          resource_name: subject.label,
          file_path: subject.path,
          join_count: others.length,
        };
        yield { table: 'too_many_joins', subject, others, cells };
      }
    },
    word([{ subject, others = [] }], dag) {
      // The ref that reaches the threshold is the one that made it a finding.
      const last = others[Math.max(0, Math.ceil(dag.setup.joins) - 1)];
      return {
        at: last ? mentionOf(subject, last, dag) : definitionOf(subject, dag),
        message: `${quoted(subject.label)} has ${counted(others.length, 'direct parent')}; the threshold is ${dag.setup.joins}.`,
      };
    },
  },
  {
    text: modelRefsNothing,
    *rows(dag) {
      const { project } = dag.analysis;
      for (const subject of dag.subjects('model')) {
        const { id, dependsOn, doubts } = subject;
        if (dependsOn.nodes.length > 0 || doubts.nodes !== undefined) continue;
        if (project.references(id).length > 0 || dag.isTimeSpine(subject)) continue;
        yield { table: 'root_models', subject, cells: { child: subject.label } };
      }
    },
    word: ([{ subject }], dag) => ({
      at: definitionOf(subject, dag),
      message: `${quoted(subject.label)} has no \`ref\` and no \`source\`, so dbt takes it to depend on nothing.`,
    }),
  },
];

/** An exposure does not count as a reader, but a model behind an excluded one does. */
function isLeaf(model: Vertex, dag: Dag): boolean {
  const reached = new Set(dag.allReaders(model));
  for (const each of reached) {
    if (each.kind !== 'exposure' && dag.counts(each)) return false;
    for (const next of dag.allReaders(each)) reached.add(next);
  }
  return !mayHaveUnseenReader(model, dag);
}
