import { listed, quoted } from '../../facts/evidence';
import type { ManyMatches, Repetition } from '../../facts/facts';
import {
  isNamedAsCategory,
  isNamedAsDimension,
  isNamedAsEventKind,
  isNamedAsUnionTag,
} from '../../facts/names';
import { evidenceOf, type Related, type Severity } from '../rule';
import type { Overcount } from './overcounts';

/** Binding part of a key shows that there is more to it. Missing a key only leaves that open. */
export function severityOf(match: ManyMatches): Severity {
  const byKeys = severityByKeys(match);
  return match.counted && byKeys === 'info' ? 'warning' : byKeys;
}

function severityByKeys(match: ManyMatches): Severity {
  const { proof, key, free, oneToMany, foreign } = match;
  if (match.acrossSources) return 'info';
  if (!match.bindsPart) {
    const plain = key.length <= 1 || (isDeclared(match) && free.length === key.length);
    return !proof.loose && plain && (oneToMany || foreign) ? 'warning' : 'info';
  }
  const dimensional = free.every(isNamedAsDimension);
  if (proof.loose) return dimensional || free.every(isNamedAsEventKind) ? 'warning' : 'info';
  if (free.every((name) => renamesAnId(name, match))) return 'info';
  // Such a tag is added to every union, whether or not the sources' ids can clash.
  if (free.every(isNamedAsUnionTag)) return 'warning';
  if (isDeclared(match) || dimensional) return 'error';
  if (free.every((name) => classifiesAnId(name, match))) return 'info';
  if (free.every(isNamedAsCategory)) return 'warning';
  // The wider a grouping, the likelier that a column is only carried along, as a name is.
  return key.length > 2 || free.some((name) => /hash|uuid|name/i.test(name)) ? 'info' : 'warning';
}

/** `visit_group` is grouped beside `visit_id` only to carry it along. */
function classifiesAnId(name: string, { key }: ManyMatches): boolean {
  const entity = /^(.+)_(?:group|type|category|class)$/.exec(name.toLowerCase())?.[1];
  if (entity === undefined || isNamedAsEventKind(name)) return false;
  return key.some((each) => each.toLowerCase() === `${entity}_id`);
}

/** `pool_uuid` is another name for `pool_id`, unless the table lists such names, as `pool_uuids` would. */
function renamesAnId(name: string, { key, side }: ManyMatches): boolean {
  const [, entity, kind = ''] = /^(.+)_(name|uuid|address)$/.exec(name.toLowerCase()) ?? [];
  if (entity === undefined || isNamedAsEventKind(name) || side.toLowerCase().includes(kind))
    return false;
  return key.some((each) => each.toLowerCase() === `${entity}_id`);
}

/** Someone wrote this key down, so each of its columns is there for a reason. */
export function isDeclared({ proof }: ManyMatches): boolean {
  return proof.steps.every(({ site, supporting }) => supporting ?? !('id' in site));
}

/** "`orders` can have several matches in `order_items`, one for each `line_no`". */
export function whyRepeated({ side, match }: Pick<Repetition, 'side' | 'match'>): string {
  if (isOnlyCounted(match))
    return `a row of ${quoted(side)} can match several of ${quoted(match.side)}, where a count found duplicates of ${listed(match.counted?.columns ?? [])}`;
  if (match.key.length === 0)
    return `a row of ${quoted(side)} is repeated for each element of ${quoted(match.side)}`;
  return `a row of ${quoted(side)} can match several of ${quoted(match.side)}, one for each ${listed(match.free)}`;
}

export function overcountText({ call, name }: Overcount): string {
  return `${call.name.toUpperCase()} counts ${quoted(name)} more than once`;
}

/** No key is known, and `key` holds a stand-in. */
function isOnlyCounted({ counted, proof }: ManyMatches): boolean {
  return counted !== undefined && counted.proof.steps[0]?.says === proof.steps[0]?.says;
}

export function keyEvidence(match: ManyMatches): Related[] {
  const { proof, side, key } = match;
  return evidenceOf(proof.steps.slice(0, 2)).map((step, index) =>
    index === 0 && key.length > 0 && !isOnlyCounted(match)
      ? {
          ...step,
          message: `${quoted(side)} has one row per ${listed(key)}: ${proof.steps[0]?.says ?? ''}`,
        }
      : step,
  );
}
