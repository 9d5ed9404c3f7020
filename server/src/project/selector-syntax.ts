import { asFlag, asList, asMap, asText, isMap } from './data';
import type { Data, DataMap } from './node';

export type Selector =
  | Criterion
  | { readonly kind: 'union' | 'intersection'; readonly parts: readonly Selector[] }
  | { readonly kind: 'difference'; readonly kept: Selector; readonly removed: Selector };

export interface Criterion {
  readonly kind: 'criterion';
  readonly method: string;
  readonly value: string;
  /** How many edges to follow: 0 for none. */
  readonly parents: number;
  readonly children: number;
  /** `@`: also the ancestors of its descendants. */
  readonly childrensParents: boolean;
}

export class SelectorError extends Error {}

const CRITERION = /^(@)?(?:(\d*)\+)?(?:([\w.]+):)?(.*?)(?:\+(\d*))?$/;

/** Spaces join by union, and commas by intersection. */
export function parseSelector(text: string, methodFor = defaultMethod): Selector {
  const words = text.split(/\s+/).filter((word) => word !== '');
  if (words.length === 0) throw new SelectorError('The selector is empty.');
  return {
    kind: 'union',
    parts: words.map((word) => ({
      kind: 'intersection',
      parts: word.split(',').map((part) => criterionOf(part, methodFor)),
    })),
  };
}

/** A `definition` in `selectors.yml`. */
export function selectorFromYaml(definition: Data | undefined): Selector {
  if (typeof definition === 'string') return parseSelector(definition);
  if (!isMap(definition)) throw new SelectorError('A definition in selectors.yml is not valid.');
  for (const kind of ['union', 'intersection'] as const) {
    if (definition[kind] === undefined) continue;
    const items = asList(definition[kind]);
    const isExclusion = (item: Data) => Object.keys(asMap(item)).join() === 'exclude';
    const parts = items.filter((item) => !isExclusion(item)).map(selectorFromYaml);
    const excluded = [...items.filter(isExclusion), definition].map((it) => asMap(it).exclude);
    return without({ kind, parts }, excluded.flatMap(asList));
  }
  return without(criterionFromYaml(definition), asList(definition.exclude));
}

function criterionOf(text: string, methodFor: (value: string) => string): Criterion {
  const [, at, up, method, value = '', down] = CRITERION.exec(text) ?? [];
  if (value === '' || value.includes('+')) {
    throw new SelectorError(`"${text}" is not a valid selector.`);
  }
  if (at !== undefined && down !== undefined) {
    throw new SelectorError(`"${text}" cannot have both @ and a trailing +.`);
  }
  const depth = (digits?: string) => (digits === '' ? Infinity : Number(digits ?? 0));
  return {
    kind: 'criterion',
    method: method ?? methodFor(value),
    value,
    parents: depth(up),
    children: depth(down),
    childrensParents: at !== undefined,
  };
}

function defaultMethod(value: string): string {
  if (/[/\\]/.test(value)) return 'path';
  return /\.(sql|py|csv)$/i.test(value) ? 'file' : 'fqn';
}

function criterionFromYaml(data: DataMap): Criterion {
  const [short] = Object.entries(data);
  const isFull = data.method !== undefined;
  const [method, value] = isFull ? [asText(data.method), data.value] : (short ?? []);
  const text = asText(value);
  if (method === undefined || text === undefined) {
    throw new SelectorError('A criterion in selectors.yml needs a method and a value.');
  }
  const depth = (side: string) =>
    asFlag(data[side]) ? Number(asText(data[`${side}_depth`]) ?? Infinity) : 0;
  return {
    kind: 'criterion',
    method,
    value: text,
    parents: depth('parents'),
    children: depth('children'),
    childrensParents: asFlag(data.childrens_parents) ?? false,
  };
}

function without(kept: Selector, excluded: readonly Data[]): Selector {
  if (excluded.length === 0) return kept;
  const removed: Selector = { kind: 'union', parts: excluded.map(selectorFromYaml) };
  return { kind: 'difference', kept, removed };
}
