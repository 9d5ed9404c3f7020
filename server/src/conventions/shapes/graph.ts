import type { NodeId } from '../../project/node';
import type { Resource, ResourceKind, ResourceOf } from '../../project/resources/resource';
import type { Resources } from '../../project/resources/resource';
import { BY_VALUE } from '../../project/steps';
import type { CheckContext } from '../check';
import type { Tally } from './counts';
import { doubtAbout } from './shape';

/** Its parents of one kind, from any package. */
export function parentsOf<Kind extends ResourceKind>(
  resource: Resource,
  kind: Kind,
  { resources }: CheckContext,
): ResourceOf<Kind>[] {
  return ofKind(resource.dependsOn.nodes, kind, resources);
}

/** Its parents among the checked package's models. */
export function parentModelsOf(resource: Resource, context: CheckContext): ResourceOf<'model'>[] {
  return checked(resource.dependsOn.nodes, 'model', context);
}

/** The checked package's resources of one kind that depend on it. */
export function readersOf<Kind extends ResourceKind>(
  { id }: Resource,
  kind: Kind,
  context: CheckContext,
): ResourceOf<Kind>[] {
  return checked(context.resources.readers(id), kind, context);
}

/** How many resources of these kinds read it, and how many more may. */
export function readerTally(
  { id }: Resource,
  kinds: readonly ResourceKind[],
  context: CheckContext,
): Tally {
  const readers = kinds.flatMap((kind) => checked(context.resources.readers(id), kind, context));
  const known = new Set([id, ...readers.map((reader) => reader.id)]);
  const unsure = kinds
    .flatMap((kind) => withUnknownParents(context, kind))
    .filter((other) => !known.has(other));
  const first = unsure[0] === undefined ? undefined : context.resources.get(unsure[0]);
  return {
    count: readers.length,
    hidden: unsure.length,
    doubt: first && doubtAbout(first, 'nodes'),
  };
}

export function testsOn({ id }: Resource, context: CheckContext): ResourceOf<'test'>[] {
  return checked(context.resources.attachedTests(id), 'test', context);
}

/** The unit tests that test it, as against those that take it as an input. */
export function unitTestsOf(resource: Resource, context: CheckContext): ResourceOf<'unit_test'>[] {
  const tests = readersOf(resource, 'unit_test', context);
  return tests.filter(({ dependsOn }) => dependsOn.nodes[0] === resource.id);
}

/** Of the checked package. A check that runs for each resource should read an `index` instead. */
export function allOfKind<Kind extends ResourceKind>(
  kind: Kind,
  context: CheckContext,
): ResourceOf<Kind>[] {
  return checked(context.resources.ids(kind), kind, context);
}

/** Plain data that is worked out once for a package and a key, and again when what it read changes. */
export function index<Value, Key = void>(
  compute: (context: CheckContext, key: Key) => Value,
): (context: CheckContext, key: Key) => Value {
  const steps = new WeakMap<Resources, Map<string, (key: Key) => Value>>();
  return (context, key) => {
    const { resources, packageName, analysis } = context;
    const byPackage = steps.get(resources) ?? new Map<string, (key: Key) => Value>();
    const step =
      byPackage.get(packageName) ??
      analysis.host.memo((each: Key) => compute(context, each), BY_VALUE);
    steps.set(resources, byPackage.set(packageName, step));
    return step(key);
  };
}

const withUnknownParents = index((context, kind: ResourceKind) =>
  allOfKind(kind, context).flatMap(({ id, doubts }) => (doubts.nodes === undefined ? [] : [id])),
);

function checked<Kind extends ResourceKind>(
  ids: readonly NodeId[],
  kind: Kind,
  { resources, packageName }: CheckContext,
): ResourceOf<Kind>[] {
  const own = ids.filter((id) => id.startsWith(`${kind}.${packageName}.`));
  return ofKind(own, kind, resources);
}

function ofKind<Kind extends ResourceKind>(
  ids: readonly NodeId[],
  kind: Kind,
  resources: Resources,
): ResourceOf<Kind>[] {
  return [...new Set(ids)]
    .filter((id) => id.startsWith(`${kind}.`))
    .map((id) => resources.get(id))
    .filter((resource): resource is ResourceOf<Kind> => resource?.kind === kind);
}
