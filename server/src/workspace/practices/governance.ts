import { listed, quoted } from '../../facts/evidence';
import { exposureRestsOnViews } from '../../rules/practices/adjudicate';
import { exposureRestsOnPrivateModels } from '../../rules/practices/enforce';
import { publicModelWithoutContract } from '../../rules/practices/recommend';
import type { Vertex } from './dag';
import { atRefs, entryOf, located } from './places';
import { labelsOf, othersIn, type Practice } from './practice';
import { viewKindOf } from './views';

/** What readers outside the project rest on. */
export const GOVERNANCE: readonly Practice[] = [
  {
    text: exposureRestsOnPrivateModels,
    *rows(dag) {
      for (const subject of dag.subjects('exposure')) {
        for (const parent of dag.parents(subject)) {
          const access = parent.kind === 'model' ? parent.access : undefined;
          if (access === 'public' || (parent.kind === 'model' && isUnsure(parent))) continue;
          const cells = { ...cellsOf(subject, parent), parent_access: access };
          yield {
            table: 'exposures_dependent_on_private_models',
            subject,
            others: [parent],
            cells,
          };
        }
      }
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const parents = othersIn(rows);
      const which = parents.length > 1 ? 'are not public models' : 'is not a public model';
      const message = `The exposure ${quoted(subject.label)} depends on ${listed(labelsOf(parents))}, which ${which}.`;
      return { ...atRefs(subject, parents, dag), message };
    },
  },
  {
    text: exposureRestsOnViews,
    *rows(dag) {
      for (const subject of dag.subjects('exposure')) {
        for (const parent of dag.parents(subject)) {
          const kept = viewKindOf(parent);
          if (kept === undefined && parent.kind !== 'source') continue;
          const cells = { ...cellsOf(subject, parent), parent_model_materialization: kept };
          yield { table: 'exposure_parents_materializations', subject, others: [parent], cells };
        }
      }
    },
    word(rows, dag) {
      const [{ subject }] = rows;
      const parents = othersIn(rows);
      const parts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
        const alike = labelsOf(parents.filter((it) => (viewKindOf(it) ?? it.kind) === kind));
        return alike.length === 0
          ? []
          : `the ${noun}${alike.length > 1 ? 's' : ''} ${listed(alike)}`;
      });
      const message = `The exposure ${quoted(subject.label)} depends on ${parts.join(', and on ')}, where a table is usual.`;
      return { ...atRefs(subject, parents, dag), message };
    },
  },
  {
    text: publicModelWithoutContract,
    *rows(dag) {
      for (const subject of dag.subjects('model')) {
        if (subject.access !== 'public' || subject.contractEnforced || isUnsure(subject)) continue;
        yield {
          table: 'public_models_without_contract',
          subject,
          cells: { resource_name: subject.label },
        };
      }
    },
    word([{ subject }], dag) {
      // One line of `dbt_project.yml` may make many models public.
      const access = located(dag.resources.configAt(subject.id, 'access'), dag);
      const isOwn = access && [subject.file, subject.at?.file].includes(access.file);
      return {
        at: isOwn ? access : entryOf(subject, dag),
        message: `${quoted(subject.label)} is public but has no enforced contract, so its columns can change unannounced.`,
      };
    },
  },
];

const NOUNS = { view: 'view', ephemeral: 'ephemeral model', source: 'source' };

function isUnsure({ doubts }: Vertex): boolean {
  return (doubts.config ?? doubts.properties) !== undefined;
}

function cellsOf(exposure: Vertex, parent: Vertex) {
  return {
    exposure_name: exposure.label,
    parent_resource_name: parent.label,
    parent_resource_type: parent.kind,
  };
}
