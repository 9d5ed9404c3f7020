import type { NodeId } from '../../project/node';
import type { Resource, ResourceKind, ResourceOf } from '../../project/resources/resource';
import type { Resources } from '../../project/resources/resource';
import { BY_VALUE, KEY_SEPARATOR } from '../../project/steps';
import { perAnalysis } from '../../workspace/per-analysis';
import type { CheckContext } from '../check';
import type { Count } from './counts';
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
export function readerCount(
  { id }: Resource,
  kinds: readonly ResourceKind[],
  { analysis, packageName }: CheckContext,
): Count {
  return readerCounts(analysis, [packageName, id, ...kinds].join(KEY_SEPARATOR));
}

/** A step for each resource, so that a half-typed `ref()` does not have them all inspected again. */
const readerCounts = perAnalysis((analysis, key: string): Count => {
  const [packageName = '', id = '', ...named] = key.split(KEY_SEPARATOR);
  const { resources } = analysis.project;
  const among = (ids: (kind: ResourceKind) => readonly NodeId[]) =>
    (named as ResourceKind[]).flatMap((kind) =>
      checked(ids(kind), kind, { resources, packageName }),
    );
  const readers = among(() => resources.readers(id));
  const known = new Set([id, ...readers.map((reader) => reader.id)]);
  const unsure = among((kind) => withUnseenRefs(analysis, kind)).filter((it) => !known.has(it.id));
  const [first] = unsure;
  return {
    count: readers.length,
    hidden: unsure.length,
    doubt: first && doubtAbout(first, 'refs'),
  };
}, BY_VALUE);

export function testsOn({ id }: Resource, context: CheckContext): ResourceOf<'test'>[] {
  return checked(context.resources.attachedTests(id), 'test', context);
}

/** The unit tests that test it, as against those that take it as an input. */
export function unitTestsOf(resource: Resource, context: CheckContext): ResourceOf<'unit_test'>[] {
  const tests = readersOf(resource, 'unit_test', context);
  return tests.filter(({ dependsOn }) => dependsOn.nodes[0] === resource.id);
}

/** Of the checked package. A check that runs for each resource should ask from within a step. */
export function allOfKind<Kind extends ResourceKind>(
  kind: Kind,
  context: CheckContext,
): ResourceOf<Kind>[] {
  return checked(context.resources.ids(kind), kind, context);
}

const withUnseenRefs = perAnalysis(
  ({ project: { resources } }, kind: ResourceKind) =>
    resources.ids(kind).filter((id) => resources.get(id)?.doubts.refs !== undefined),
  BY_VALUE,
);

function checked<Kind extends ResourceKind>(
  ids: readonly NodeId[],
  kind: Kind,
  { resources, packageName }: Pick<CheckContext, 'resources' | 'packageName'>,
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
