import type { Fault } from '../../project/node';
import { isConvention } from '../../../../shared/src/convention-names';
import { didYouMean } from '../../text/nearest';
import type { Analysis } from '../../workspace/analysis';
import { faultAt, rulesNamed } from '../../workspace/settings-faults';
import { CHECKS } from '../catalogue';
import type { Entry } from './entries';

/** The names under `rules` and `waivers` in `grainline.yml` that start as a check's and are none. */
export function misnamedChecks(entries: readonly Entry[], analysis: Analysis): Fault[] {
  const known = [...CHECKS, ...entries].map(({ name }) => name);
  return rulesNamed(analysis)
    .filter(({ name }) => isConvention(name) && !known.includes(name))
    .map(({ name, ...where }) =>
      faultAt(analysis, where, `Unknown check "${name}".${didYouMean(name, known)}`),
    );
}
