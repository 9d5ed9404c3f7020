import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import { listed, quoted } from '../../facts/evidence';
import type { NodeId } from '../../project/node';
import type { ModelResource } from '../../project/resources/resource';
import type { Check, CheckContext, Outcome, Undecided } from '../check';
import { pattern } from '../pattern';
import { materializationOf } from '../shapes/config';
import { atMost, limit } from '../shapes/counts';
import { parentModelsOf, parentsOf, readerCount } from '../shapes/graph';
import { atParent, withoutParents } from '../shapes/parents';
import { criteria, required, wantedAmong } from '../shapes/required';
import { doubtAbout, doubtOf, row } from '../shapes/shape';

export const MODEL_PARENT_CHECKS: readonly Check[] = [
  row('LI001', 'check_lineage_permitted_upstream_models', {
    summary: 'A model reads only models whose path matches a pattern.',
    on: 'model',
    parameters: z.object({ package_name: z.string().optional(), upstream_path_pattern: pattern }),
    passRestsOn: ['nodes'],
    *check(model, { package_name, upstream_path_pattern: paths }, context) {
      if (!isChecked(package_name, context)) return;
      for (const parent of parentModelsOf(model, context)) {
        if (paths.matches(parent.path)) continue;
        const message = `\`${model.label}\` reads \`${parent.path}\`, but may read only models whose path matches \`${paths.source}\`.`;
        yield atParent(model, parent, message, context);
      }
    },
  }),
  row('LI002', 'check_lineage_seed_cannot_be_used', withoutParents('seed')),
  row('LI003', 'check_lineage_source_cannot_be_used', withoutParents('source')),
  row('MO028', 'check_model_depends_on_macros', {
    summary: 'Each model calls certain macros.',
    on: 'model',
    parameters: z.object({ criteria, required_macros: z.array(z.string()) }),
    check: (model, values) =>
      required(model, {
        noun: 'macro call',
        criteria: values.criteria,
        wanted: wantedAmong(model.dependsOn.macros.map(withoutKind), values.required_macros),
        doubt: doubtOf(model, 'macros'),
        inYaml: false,
      }),
  }),
  row('MO029', 'check_model_depends_on_multiple_sources', {
    summary: 'A model reads at most one source.',
    on: 'model',
    parameters: z.object({}),
    check: (model, _, context) => usesAtMost(1, 'source', model, context),
  }),
  row('MO031', 'check_model_has_no_upstream_dependencies', {
    summary: 'Each model has a `ref()` or a `source()`.',
    on: 'model',
    parameters: z.object({}),
    breachRestsOn: ['nodes'],
    *check({ label, dependsOn }) {
      if (dependsOn.nodes.length > 0) return;
      yield { message: `\`${label}\` has no \`ref()\` or \`source()\`, and needs at least one.` };
    },
  }),
  row('MO033', 'check_model_max_chained_views', {
    summary: 'The chain of views above a model is shorter than a limit.',
    on: 'model',
    parameters: z.object({
      materializations_to_include: z.array(z.string()).default(['ephemeral', 'view']),
      max_chained_views: limit(3),
      package_name: z.string().optional(),
    }),
    check: (model, values, context) =>
      isChecked(values.package_name, context)
        ? chainedViews(model, values.materializations_to_include, values.max_chained_views, context)
        : [],
  }),
  row('MO035', 'check_model_max_upstream_dependencies', {
    summary: 'A model uses at most a number of macros, models and sources.',
    on: 'model',
    parameters: z.object({
      max_upstream_macros: limit(5),
      max_upstream_models: limit(5),
      max_upstream_sources: limit(1),
    }),
    *check(model, values, context) {
      yield* usesAtMost(values.max_upstream_macros, 'macro', model, context);
      yield* usesAtMost(values.max_upstream_models, 'model', model, context);
      yield* usesAtMost(values.max_upstream_sources, 'source', model, context);
    },
  }),
  row('MO048', 'check_model_does_not_directly_join_to_source', {
    summary: 'A model that reads a model reads no source.',
    on: 'model',
    parameters: z.object({}),
    passRestsOn: ['nodes'],
    *check(model, _, context) {
      const [other] = parentsOf(model, 'model', context);
      if (!other) return;
      for (const source of parentsOf(model, 'source', context)) {
        const message = `\`${model.label}\` reads both the source \`${source.label}\` and the model \`${other.label}\`. Read the source through a staging model.`;
        yield atParent(model, source, message, context);
      }
    },
  }),
  row('MO049', 'check_model_does_not_rejoin_upstream_concepts', {
    summary: 'A model does not read both a node and a child of it that nothing else reads.',
    on: 'model',
    parameters: z.object({}),
    passRestsOn: ['nodes'],
    *check(model, _, context) {
      for (const parent of parentModelsOf(model, context)) {
        const shared = parent.dependsOn.nodes.filter((id) => model.dependsOn.nodes.includes(id));
        if (shared.length === 0) continue;
        const { count, doubt } = readerCount(parent, ['model'], context);
        if (count !== 1) continue;
        const names = listed(shared.map((id) => context.resources.get(id)?.label ?? id));
        const message = `\`${model.label}\` reads ${names} both directly and through \`${parent.label}\`, which no other model reads. Merge the two models, or read only one.`;
        yield doubt ?? atParent(model, parent, message, context);
      }
    },
  }),
];

/** dbt-bouncer follows parents only if they are in both this package and the checked one. */
function isChecked(packageName: string | undefined, context: CheckContext): boolean {
  return (packageName ?? context.analysis.project.name()) === context.packageName;
}

function withoutKind(id: NodeId): string {
  return id.slice(id.indexOf('.') + 1);
}

/** The mark is on the first one over the limit. */
function usesAtMost(
  most: number,
  kind: 'macro' | 'model' | 'source',
  model: ModelResource,
  { resources }: CheckContext,
): Iterable<Outcome> {
  const field = kind === 'macro' ? 'macros' : 'nodes';
  const used = model.dependsOn[field].filter((id) => id.startsWith(`${kind}.`));
  return atMost(most, { count: used.length, doubt: doubtOf(model, field) }, () => ({
    message: `\`${model.label}\` ${kind === 'macro' ? 'calls' : 'reads'} ${counted(used.length, kind)}. The limit is ${most}.`,
    at: used
      .slice(most)
      .map((id) => resources.mention(model.id, id))
      .find(Boolean),
    about: [kind],
  }));
}

/** Walks up a level at a time, and keeps one chain for each model that it reaches. */
function chainedViews(
  model: ModelResource,
  kinds: readonly string[],
  length: number,
  context: CheckContext,
): Outcome[] {
  let level = new Map<ModelResource, readonly ModelResource[]>([[model, []]]);
  let doubt: Undecided | undefined;
  for (let depth = 0; depth < length && level.size > 0; depth++) {
    const next: typeof level = new Map();
    for (const [child, chain] of level) {
      doubt ??= child === model ? doubtOf(child, 'nodes') : doubtAbout(child, 'nodes');
      for (const parent of parentModelsOf(child, context)) {
        const unsure = doubtAbout(parent, 'config');
        doubt ??= unsure;
        if (unsure || !kinds.includes(materializationOf(parent))) continue;
        if (!chain.includes(parent)) next.set(parent, [...chain, parent]);
      }
    }
    level = next;
  }
  const [chain] = level.values();
  if (!chain?.[0]) return doubt ? [doubt] : [];
  const names = chain.map(({ label }) => quoted(label)).reverse();
  const message = `\`${model.label}\` rests on a chain of ${counted(length, 'view')}: ${names.join(' → ')}. Make one of them a table.`;
  return [{ message, at: context.resources.mention(model.id, chain[0].id) }];
}
