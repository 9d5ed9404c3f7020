import type { NodeId } from '../../project/node';
import type { MacroResource, ResourceKind } from '../../project/resources/resource';
import { BY_VALUE } from '../../project/steps';
import { perAnalysis } from '../../workspace/per-analysis';
import type { CheckContext, Undecided } from '../check';
import { doubtAbout } from '../shapes/shape';
import { OVERRIDABLE_MACROS } from './overridable-macros';

/** A macro that dispatches is there for other projects to call, so it counts as used. */
export function isUsed(macro: MacroResource, context: CheckContext): boolean | Undecided {
  const { analysis, resources } = context;
  const { id, name, dependsOn } = macro;
  if (isCalledByDbt(name, context)) return true;
  if (dependsOn.macros.some((called) => called.endsWith(`__${name}`))) return true;
  if (resources.hookMacros().includes(id)) return true;
  if (CALLERS.some((kind) => callsBy(analysis, kind).called[id])) return true;
  if (CALLERS.some((kind) => kind !== 'macro' && namesWrittenBy(analysis, kind)[name] === true))
    return true;
  for (const other of CALLERS.flatMap((kind) => callsBy(analysis, kind).unsure)) {
    const caller =
      other !== id && resources.code(other)?.text.includes(name) && resources.get(other);
    if (caller) return doubtAbout(caller, 'macros') ?? false;
  }
  return false;
}

const CALLERS: readonly ResourceKind[] = [
  'macro',
  'model',
  'snapshot',
  'seed',
  'analysis',
  'test',
  'unit_test',
];

/** In every package. `unsure` may call more than is known. */
const callsBy = perAnalysis(({ project: { resources } }, kind: ResourceKind) => {
  const called: Record<NodeId, true> = {};
  const unsure: NodeId[] = [];
  for (const id of resources.ids(kind)) {
    const caller = resources.get(id);
    for (const macro of caller?.dependsOn.macros ?? []) called[macro] = true;
    if (caller?.doubts.macros !== undefined) unsure.push(id);
  }
  return { called, unsure };
}, BY_VALUE);

/** A first pass does not enter `{% if is_incremental() %}`, and a macro that is called there is used. */
const namesWrittenBy = perAnalysis(({ project: { resources } }, kind: ResourceKind) => {
  const names: Record<string, true> = {};
  for (const id of resources.ids(kind)) {
    for (const [tag] of resources.code(id)?.text.matchAll(JINJA_TAG) ?? []) {
      if (!tag.startsWith('{#')) for (const [name] of tag.matchAll(CALLED)) names[name] = true;
    }
  }
  return names;
}, BY_VALUE);

const JINJA_TAG = /\{#[^]*?(?:#\}|$)|\{\{[^]*?(?:\}\}|$)|\{%[^]*?(?:%\}|$)/g;
const CALLED = /\b\w+(?=\s*\()/g;

function isCalledByDbt(name: string, { analysis }: CheckContext): boolean {
  const [, adapter, dispatched = name] = /^([a-z]+)__(.+)/.exec(name) ?? [];
  if (!OVERRIDABLE_MACROS.has(dispatched)) return false;
  const engine = analysis.project.engine();
  return [undefined, 'default', engine.adapter].includes(adapter) || engine.from === undefined;
}
