import { asMap, asText, asTexts, dig, isMap } from '../data';
import type { Entry } from '../entries';
import type { Data, DataMap, Node } from '../node';
import { isRenderable } from '../values';
import { allDoubts } from './doubts';
import type { Reading } from './reading';

/** What a source's table has that other nodes lack. */
export function sourceFields(node: Node, entries: readonly Entry[], reading: Reading) {
  const { parts } = reading;
  const evaluate = parts.variables.inProperties(node.packageName);
  const ofSource = entries.filter(({ role }) => role === 'source');
  const stated = (key: string) =>
    ofSource.findLast(({ data }) => data[key] !== undefined)?.data[key];
  const description = reading.describe(node.packageName, stated('description'));
  const written = entries.flatMap(({ data }) => [data.freshness, dig(data, 'config', 'freshness')]);
  const { own, imposed } = parts.tree('sources', node.fqn);
  const [weaker, stronger] = [own, imposed].map(
    (assignments) => assignments.findLast(({ key }) => key === 'freshness')?.value,
  );
  const inYaml = written.map(evaluate).reduce(mergedFreshness, undefined);
  const freshness = [stronger, inYaml, weaker].find((value) => value !== undefined);
  const isKnown = [stated('loader'), ...written].every((value) => isRenderable(value, evaluate));
  // For a source, dbt replaces the tags of `dbt_project.yml` and does not add to them.
  const tags =
    imposed.findLast(({ key }) => key === 'tags')?.value ??
    entries.flatMap(({ data }) =>
      [data.tags, dig(data, 'config', 'tags')].flatMap((it) => asTexts(evaluate(it))),
    );
  return {
    fields: {
      tags: [...new Set(asTexts(tags))],
      sourceName: node.sourceName ?? '',
      sourceAt: ofSource[0]?.at,
      sourceDescription: description.text,
      loader: asText(evaluate(stated('loader'))) ?? '',
      freshness: asMap(freshness),
    },
    doubts: allDoubts(
      description.doubts,
      isKnown ? undefined : { properties: 'its loader or freshness cannot be worked out' },
    ),
  };
}

/** A null switches off what was inherited, whole or one threshold of it. */
function mergedFreshness(before: Data | undefined, update: Data | undefined): Data | undefined {
  if (update === null) return null;
  if (!isMap(update) || Object.keys(update).length === 0) return before;
  const merged: Record<string, DataMap[string]> = { ...asMap(before) };
  for (const [key, value] of Object.entries(update)) {
    merged[key] = isMap(value) ? { ...asMap(merged[key]), ...value } : value;
  }
  return merged;
}
