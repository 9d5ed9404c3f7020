import { createHash } from 'node:crypto';
import { repr, toStr } from '../../jinja/print';
import { Dict, type Value } from '../../jinja/values';

export interface TestIdentity {
  readonly name: string;
  readonly namespace: string | undefined;
  /** As Python has them, with the `model` that dbt adds. */
  readonly arguments: Dict;
}

/** The name that dbt makes up for a generic test. `subject` is `orders_v2` or `raw_orders`. */
export function synthesisedName(test: TestIdentity, subject: string, isOfSource: boolean): string {
  const words = sortedEntries(test.arguments)
    .filter(([key]) => key !== 'model')
    .flatMap(([, value]) => partsOf(value))
    .map((part) => toStr(part).replaceAll(/\W+/g, '_'));
  const kind = [test.namespace ?? [], isOfSource ? 'source' : [], test.name].flat();
  return [...kind, subject, words.join('__')].join('_');
}

/** The last part of a generic test's unique id. */
export function testHash(name: string, test: TestIdentity): string {
  const metadata = new Dict([
    ['kwargs', test.arguments],
    ['name', test.name],
    ['namespace', test.namespace ?? null],
  ]);
  return createHash('md5')
    .update(name + repr(asStrings(metadata)))
    .digest('hex')
    .slice(-10);
}

function partsOf(value: Value): readonly Value[] {
  if (value instanceof Dict) return value.entries().map(([, part]) => part);
  return Array.isArray(value) ? value : [value];
}

function asStrings(value: Value): Value {
  if (Array.isArray(value)) return value.map(asStrings);
  if (!(value instanceof Dict)) return toStr(value);
  return new Dict(sortedEntries(value).map(([key, part]) => [key, asStrings(part)]));
}

function sortedEntries(dict: Dict) {
  return dict.entries().toSorted(([one], [other]) => (toStr(one) < toStr(other) ? -1 : 1));
}
