import { asList, asMap, asText, asTexts, below, dig } from '../data';
import type { DataMap, YamlPath } from '../node';
import type { NamedEntry } from '../outline';
import type { Evaluate } from '../values';
import type { Constraint, ResourceColumn } from './resource';

export function columnOf(
  entry: NamedEntry,
  description: string,
  evaluate: Evaluate,
): ResourceColumn {
  const { name, data, at } = entry;
  return {
    name,
    description,
    dataType: asText(evaluate(data.data_type)),
    meta: { ...asMap(evaluate(data.meta)), ...asMap(evaluate(dig(data, 'config', 'meta'))) },
    tags: columnTags(data, evaluate),
    constraints: constraintsOf(entry, evaluate),
    at,
  };
}

export function columnTags(data: DataMap, evaluate: Evaluate): string[] {
  const written = [...asList(data.tags), ...asList(dig(data, 'config', 'tags'))];
  return [...new Set(written.flatMap((tag) => asTexts(evaluate(tag))))];
}

export function constraintsOf(
  { data, at }: { readonly data: DataMap; readonly at: YamlPath },
  evaluate: Evaluate,
): Constraint[] {
  return asList(data.constraints).map((item, index) => ({
    type: asText(evaluate(dig(item, 'type'))) ?? '',
    columns: asTexts(evaluate(dig(item, 'columns'))),
    at: below(at, 'constraints', index),
  }));
}
