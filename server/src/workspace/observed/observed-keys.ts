import { listed, quoted } from '../../facts/evidence';
import { unquoted } from '../../facts/names';
import type { CountedKey } from '../../facts/observed';
import type { Node } from '../../project/node';
import type { Project } from '../../project/project';
import { keyStoppedHolding } from '../../rules/grain/key-stopped-holding';
import { isCounted, keyIdentity, type Counted } from '../../store/observations';
import { countedWhen, flawOf, type Observations } from './observed';
import type { Raised } from '../findings/raised';

/** A node's counts in force, as inference takes them. */
export function countedKeysOf(node: Node, observations: Observations): CountedKey[] {
  return observations.inForce(node.id).flatMap((each) => {
    const { columns, result, counts } = each;
    // A column that is always NULL identifies nothing.
    if (counts.distinct === 0) return [];
    const found = result === 'has_duplicates' ? flawOf(each) : 'no duplicate';
    const says = `a count found ${found} of ${listed(columns)} in ${quoted(node.label)} (${countedWhen(each)})`;
    const steps = [{ says, site: { node: node.id, kind: 'config' } as const }];
    const repeats = result === 'has_duplicates';
    return {
      columns,
      repeats,
      hasNulls: counts.nonNull < counts.rows,
      proof: { origin: 'observed', steps },
    };
  });
}

/** The keys of a node that were declared or counted as unique, and that a count contradicts. */
export function brokenKeysOf(node: Node, project: Project, observations: Observations): Raised[] {
  return observations.inForce(node.id).flatMap((now): Raised[] => {
    if (now.result === 'unique') return [];
    const promise = declared(now, node, project) ?? countedBefore(now, node, observations);
    if (!promise) return [];
    const { said, ...rest } = promise;
    const message =
      `${quoted(node.label)} ${said} one row per ${listed(now.columns)}, but a count found ` +
      `${flawOf(now)} (${countedWhen(now)}).`;
    const about = now.columns.toSorted();
    return [{ rule: keyStoppedHolding.name, message, about, evidence: now.result, ...rest }];
  });
}

type Promised = Pick<Raised, 'at' | 'severity' | 'related'> & { readonly said: string };

function declared(now: Counted, { id }: Node, project: Project): Promised | undefined {
  const assertion = project
    .properties(id)
    .assertions.find(
      (each) =>
        each.kind === 'unique' &&
        each.where === undefined &&
        keyIdentity(each.columns.map(unquoted)) === keyIdentity(now.columns),
    );
  if (!assertion || now.result !== 'has_duplicates') return undefined;
  return {
    said: 'is declared to have',
    at: { node: id, kind: 'yaml', at: assertion.at },
    severity: assertion.severity === 'error' ? 'error' : 'warning',
    related: [],
  };
}

/** Under any earlier SQL: an edit is the likeliest way for a key to break. */
function countedBefore(
  now: Counted,
  { id }: Node,
  observations: Observations,
): Promised | undefined {
  const history = observations.of(id).filter(isCounted);
  const before = history
    .slice(history.findIndex((each) => each.id === now.id))
    .find(
      ({ columns, target, result, counts }) =>
        target === now.target &&
        keyIdentity(columns) === keyIdentity(now.columns) &&
        counts.distinct > 1 &&
        (result === 'unique' || (result === 'has_nulls' && now.result === 'has_duplicates')),
    );
  const at = { node: id, kind: 'config' } as const;
  const related = before && [{ at, message: `It last held with ${countedWhen(before)}` }];
  return related && { said: 'had', at, severity: 'warning', related };
}
