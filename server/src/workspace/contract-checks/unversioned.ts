import { listed, quoted } from '../../facts/evidence';
import type { Node, NodeId } from '../../project/node';
import { projectFile } from '../../project/layout';
import { compareVersions } from '../../project/outline';
import { unversionedBreakingChange } from '../../rules/contracts/unversioned-breaking-change';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { Comparison, Consumer, ModelChange } from '../comparison/comparison';
import type { Raised } from '../findings/raised';
import { cited, Publication } from './publication';

/** The major changes to a model that had made a promise, unless they came with a new version. */
export function unversionedChanges(
  id: NodeId,
  comparison: Comparison,
): { node: Node; raised: Raised[] } | undefined {
  const { present, baseline } = comparison;
  const now = present.project.node(id);
  const old = baseline.project.node(id) ?? (now && unversionedSelf(now, baseline));
  const promise = old?.kind === 'model' && old.own ? promiseOf(old, comparison) : undefined;
  if (!old || !promise || isPastDeprecation(old, comparison)) return undefined;
  const changes = comparison.of(id).filter(({ level }) => level === 'major');
  const [first] = changes;
  if (!first) return undefined;

  const [before, after] = [versionsOf(old, baseline), versionsOf(old, present)];
  // What the old readers can go on reading.
  const heir = old.version === undefined ? after[0] : present.project.node(old.id);
  const hasNewVersion = after.some(
    (node) => node.id !== heir?.id && !before.some(({ version }) => version === node.version),
  );
  const isDeprecated = heir && present.project.properties(heir.id).deprecationDate !== undefined;
  if (hasNewVersion && isDeprecated) return undefined;
  const remedy =
    promise === BY_DATA_CONTRACT
      ? "Raise the data contract's major version."
      : !heir
        ? 'Keep it until a `deprecation_date` has passed.'
        : hasNewVersion
          ? 'Give the old version a `deprecation_date`.'
          : 'Put the change in a new version, and give this one a `deprecation_date`.';

  const outlets = heir ? Publication.of(present).outlets(heir) : [];
  // One version mends them all, so they are one finding, at the first one's edit.
  const consumers = [
    ...new Map(changes.flatMap((each) => each.consumers).map((it) => [it.name, it])).values(),
  ];
  const told = changes.slice(0, MAX_TOLD).map(({ message }) => message);
  const rest = changes.length - told.length;
  const raised: Raised = {
    rule: unversionedBreakingChange.name,
    severity: 'error',
    at: placeOf(first, heir ?? after[0], present),
    about: changes.flatMap(({ kind, column }) => [kind, column ?? '']),
    message: [
      `${quoted(old.label)} ${promise}, and this breaks it.`,
      ...told,
      ...(rest > 0 ? [`\`grainline diff\` lists ${rest} more.`] : []),
      ...(consumers.length > 0 ? [`It hits ${listed(consumers.map(({ name }) => name))}.`] : []),
      remedy,
    ].join(' '),
    related: cited([...readersOf(consumers), ...outlets.filter(({ by }) => by !== 'exposure')]),
    evidence: changes.map(({ message }) => message).join(' '),
  };
  return { node: now ?? old, raised: [raised] };
}

/** A message has room for a few sentences. */
const MAX_TOLD = 3;
const BY_DATA_CONTRACT = 'is named by a data contract';

/** A model that has just been given versions goes on as one of them. */
function unversionedSelf(node: Node, baseline: Analysis): Node | undefined {
  return versionsOf(node, baseline).find(({ version }) => version === undefined);
}

/** What counts is what readers were told before the edit, which may also have withdrawn it. */
function promiseOf({ id }: Node, { present, baseline }: Comparison): string | undefined {
  const [before, after] = [Publication.of(baseline), Publication.of(present)];
  if (before.isPublic(id)) return 'is public';
  if (before.isEnforced(id)) return 'has an enforced contract';
  const majorOf = (publication: Publication) =>
    Math.max(
      ...publication.promises(id).map(({ version }) => Number(/\d+/.exec(version ?? '')?.[0] ?? 0)),
    );
  const isPromised = before.promises(id).length > 0 && majorOf(after) <= majorOf(before);
  return isPromised ? BY_DATA_CONTRACT : undefined;
}

function isPastDeprecation({ id }: Node, { present, baseline }: Comparison): boolean {
  const day = /^\d{4}-\d\d-\d\d/.exec(baseline.project.properties(id).deprecationDate ?? '')?.[0];
  return day !== undefined && Date.parse(day) <= present.options.now;
}

/** Oldest first. */
function versionsOf({ name, packageName }: Node, { project }: Analysis): Node[] {
  return project
    .nodes()
    .filter((it) => it.kind === 'model' && it.name === name && it.packageName === packageName)
    .sort((a, b) => compareVersions(a.version ?? '', b.version ?? ''));
}

/** A model that is gone leaves no line of its own. */
function placeOf(
  { cause, consumers }: ModelChange,
  kin: Node | undefined,
  present: Analysis,
): Place {
  const entry = kin && present.project.properties(kin.id).at;
  return (
    cause.place ??
    (entry && present.project.locate(entry)) ??
    (kin && present.placeOf(kin.id)) ??
    consumers.find(({ place }) => place)?.place ?? {
      file: projectFile(present.project.root),
      start: 0,
      end: 0,
    }
  );
}

function readersOf(consumers: readonly Consumer[]): Raised['related'] {
  return consumers.flatMap(({ kind, name, place, aggregates }) => {
    const reader = kind === 'exposure' ? `the exposure ${quoted(name)}` : quoted(name);
    return place
      ? { at: place, message: `${reader} ${aggregates ? 'aggregates' : 'reads'} it` }
      : [];
  });
}
