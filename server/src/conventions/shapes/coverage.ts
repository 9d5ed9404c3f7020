import { z } from 'zod';
import { withThousands } from '../../../../shared/src/counted';
import type { ModelResource } from '../../project/resources/resource';
import type { CheckContext, Outcome, Undecided } from '../check';
import { allOfKind } from './graph';

/** A share of the checked package's models has something. */
export function covering(context: CheckContext, coverage: Coverage): Iterable<Outcome> {
  const { percentage, what, includes = () => true } = coverage;
  const models = allOfKind('model', context).filter(includes);
  const bare = models.filter((model) => !coverage.isCovered(model));
  const doubts = bare.flatMap((model) => coverage.doubt(model) ?? []);
  const [total, count] = [models.length, models.length - bare.length];
  // In floating point and in this order, so that a share on the limit falls as in dbt-bouncer.
  const shareOf = (covered: number) => (covered / total) * 100;
  if (total === 0 || shareOf(count) >= percentage) return [];
  if (shareOf(count + doubts.length) >= percentage) return doubts.slice(0, 1);
  const share = Math.floor(shareOf(count) * 10 + 1e-9) / 10;
  const part = `${withThousands(count)} of ${withThousands(total)}`;
  return [
    { message: `${share}% of models (${part}) have ${what}. The minimum is ${percentage}%.` },
  ];
}

export interface Coverage {
  readonly percentage: number;
  /** What a covered model has: "a description". */
  readonly what: string;
  readonly includes?: (model: ModelResource) => boolean;
  readonly isCovered: (model: ModelResource) => boolean;
  /** Why a model that seems not to be covered may be. */
  readonly doubt: (model: ModelResource) => Undecided | undefined;
}

export const wholePercentage = z.int().min(0).max(100).default(100);
