import { z } from 'zod';
import { listed } from '../../facts/evidence';
import { dig } from '../../project/data';
import type { Data } from '../../project/node';
import type { Resource } from '../../project/resources/resource';
import type { Outcome, SubjectKind, Undecided } from '../check';
import { doubtOf, shape } from './shape';
import { nounOf, oneOf } from './wording';

export function withMetaKeys<Kind extends SubjectKind>(on: Kind) {
  return shape({
    summary: `Each ${nounOf(on)} has certain keys in its \`meta\`.`,
    on,
    parameters: z.object({ criteria, keys }),
    check: (resource: Resource, values) =>
      required(resource, {
        noun: '`meta` key',
        criteria: values.criteria,
        wanted: wantedKeys(resource.meta, values.keys),
        doubt: doubtOf(resource, 'config'),
      }),
  });
}

export function withLabels<Kind extends SubjectKind>(on: Kind, labelsOf: (of: Resource) => Data) {
  return shape({
    summary: `Each ${on} has certain keys in its \`labels\`.`,
    on,
    parameters: z.object({ keys }),
    check: (resource: Resource, values) =>
      required(resource, {
        noun: 'label',
        criteria: 'all',
        wanted: wantedKeys(labelsOf(resource), values.keys),
        doubt: doubtOf(resource, 'config'),
      }),
  });
}

export function withTags<Kind extends SubjectKind>(on: Kind) {
  return shape({
    summary: `Each ${on} has certain tags.`,
    on,
    parameters: z.object({ criteria, tags: z.array(z.string()) }),
    check: (resource: Resource, values) =>
      required(resource, {
        noun: 'tag',
        criteria: values.criteria,
        wanted: wantedAmong(resource.tags, values.tags),
        doubt: doubtOf(resource, 'config'),
      }),
  });
}

export const criteria = z.enum(['all', 'any', 'one']).default('all');

/** A key, a list of keys, or keys that each need further keys below them. */
type Keys = string | readonly Keys[] | { readonly [key: string]: Keys };

export const keys: z.ZodType<Keys> = z.lazy(() =>
  z.union([z.string(), z.array(keys), z.record(z.string(), keys)], {
    error: 'Expected a list of keys, where a key may have a list of its own',
  }),
);

export interface Requirement {
  readonly noun: string;
  readonly criteria: z.output<typeof criteria>;
  readonly wanted: readonly Wanted[];
  /** Why the resource may have more than it seems to. */
  readonly doubt: Undecided | undefined;
  /** Default: true. */
  readonly inYaml?: boolean;
}

/** One entry of a team's list. It is met when nothing of it is missing. */
interface Wanted {
  readonly name: string;
  readonly missing: readonly string[];
}

/** The resource has all, any or exactly one of what is wanted. */
export function* required({ label }: Resource, requirement: Requirement): Generator<Outcome> {
  const { noun, criteria, wanted, doubt, inYaml = true } = requirement;
  const met = wanted.filter(({ missing }) => missing.length === 0).map(({ name }) => name);
  const choice = oneOf(wanted.map(({ name }) => name));
  const breach = (predicate: string) => ({ message: `\`${label}\` ${predicate}.`, inYaml });
  if (criteria === 'all') {
    const missing = wanted.flatMap((each) => each.missing);
    if (missing.length > 0) yield doubt ?? breach(lacks(noun, missing));
  } else if (met.length === 0) {
    const many = criteria === 'any' ? 'at least' : 'exactly';
    yield doubt ?? breach(`needs ${many} one ${noun} out of ${choice}, and has none`);
  } else if (criteria === 'one') {
    if (met.length > 1)
      yield breach(`may have only one ${noun} out of ${choice}, and has ${listed(met)}`);
    else if (doubt && wanted.length > 1) yield doubt;
  }
}

/** "lacks the required tags `a` and `b`". */
export function lacks(noun: string, missing: readonly string[]): string {
  return `lacks the required ${noun}${missing.length === 1 ? '' : 's'} ${listed(missing, missing.length)}`;
}

export function wantedAmong(present: readonly string[], names: readonly string[]): Wanted[] {
  return names.map((name) => ({ name, missing: present.includes(name) ? [] : [name] }));
}

/** Nested keys are joined with dots. A key whose value is null is present. */
export function missingKeys(data: Data | undefined, wanted: Keys): string[] {
  if (typeof wanted === 'string') return dig(data, wanted) === undefined ? [wanted] : [];
  if (isKeyList(wanted)) return wanted.flatMap((each) => missingKeys(data, each));
  return Object.entries(wanted).flatMap(([key, inner]) => {
    const value = dig(data, key);
    const missing = missingKeys(value, inner).map((each) => `${key}.${each}`);
    return value === undefined && missing.length === 0 ? [key] : missing;
  });
}

function wantedKeys(data: Data, wanted: Keys): Wanted[] {
  return (isKeyList(wanted) ? wanted : [wanted]).map((entry) => ({
    name: missingKeys(undefined, entry).join(' + '),
    missing: missingKeys(data, entry),
  }));
}

function isKeyList(wanted: Keys): wanted is readonly Keys[] {
  return Array.isArray(wanted);
}
