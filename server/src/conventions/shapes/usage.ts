import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { Resource, ResourceKind } from '../../project/resources/resource';
import type { CheckContext, Outcome } from '../check';
import { atLeast, atMost, limit } from './counts';
import { readersOf, readerCount, unitTestsOf } from './graph';
import { shape } from './shape';

export function readByAtLeast(
  least: number,
  resource: Resource,
  kinds: readonly ResourceKind[],
  context: CheckContext,
): Iterable<Outcome> {
  const tally = readerCount(resource, kinds, context);
  const readers = `${counted(tally.count, 'model')}${kinds.includes('snapshot') ? ` or snapshot${tally.count === 1 ? '' : 's'}` : ''}`;
  return atLeast(least, tally, () => ({
    message: `\`${resource.label}\` is read by ${readers}. The minimum is ${least}.`,
  }));
}

export function readByAtMost(
  most: number,
  resource: Resource,
  context: CheckContext,
): Iterable<Outcome> {
  const tally = readerCount(resource, ['model'], context);
  return atMost(most, tally, () => ({
    message: `\`${resource.label}\` is read by ${counted(tally.count, 'model')}. The limit is ${most}.`,
    related: readersOf(resource, 'model', context)
      .slice(0, MOST_SHOWN)
      .flatMap(({ id, label }) => {
        const at = context.resources.mention(id, resource.id);
        return at ? [{ at, message: `\`${label}\` reads it here.` }] : [];
      }),
  }));
}

export function withUnitTests<Kind extends 'model' | 'seed'>(on: Kind) {
  return shape({
    summary: `Each ${on} has at least a number of unit tests.`,
    on,
    parameters: z.object({ min_number_of_unit_tests: limit(1) }),
    breachRestsOn: ['properties'],
    check: (resource: Resource, { min_number_of_unit_tests: least }, context) =>
      hasAtLeast(least, resource, unitTestsOf(resource, context).length, 'unit test'),
  });
}

/** For things that YAML adds to a resource, such as tests. */
export function* hasAtLeast(
  least: number,
  { label }: Resource,
  count: number,
  noun: string,
): Generator<Outcome> {
  if (count >= least) return;
  const message = `\`${label}\` has ${counted(count, noun)}. The minimum is ${least}.`;
  yield { message, inYaml: true, about: [noun] };
}

/** More would bury the finding in an editor's hover. */
const MOST_SHOWN = 10;
