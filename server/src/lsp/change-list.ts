import type { ChangeCause, ContractChange } from '../../../shared/src/contract-changes';
import { byLevel } from '../contracts/changes';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { ModelChange } from '../workspace/comparison/comparison';
import { relativePath } from '../workspace/reported';
import { locationOf } from './ranges';
import { uriOf } from './uris';

/** Changes under their causes, as the protocol gives them. */
export function listedCauses(analysis: Analysis, changes: readonly ModelChange[]): ChangeCause[] {
  const causes = new Map<string, ChangeCause>();
  // They come parents first, so within a level the edited model leads those that it reaches.
  for (const change of changes.toSorted(byLevel)) {
    const { kind, label, place } = change.cause;
    const file = place?.file ?? changes.find(({ node }) => node.label === label)?.node.file;
    const cause = causes.get(`${kind} ${label}`) ?? {
      kind,
      label,
      file: file === undefined ? file : { uri: uriOf(file), path: relativePath(analysis, file) },
      location: place && locationOf(analysis, place),
      changes: [],
    };
    causes.set(`${kind} ${label}`, cause);
    cause.changes.push(listedChange(analysis, change));
  }
  return [...causes.values()];
}

function listedChange(analysis: Analysis, change: ModelChange): ContractChange {
  const { node, cause, kind, level, column, message, before, after } = change;
  const located = (place: Place | undefined) => place && locationOf(analysis, place);
  return {
    ...{ model: node.label, kind, level, column, message, before, after },
    location: located(cause.place?.file === node.file ? cause.place : analysis.placeOf(node.id)),
    consumers: change.consumers.map(({ place, ...consumer }) => ({
      kind: consumer.kind,
      name: consumer.name,
      aggregates: consumer.aggregates,
      location: located(place),
    })),
  };
}
