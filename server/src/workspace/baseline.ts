import { Analysis } from './analysis';
import { canonicalPath } from './disk';
import { createDiskHost } from './disk-host';

/** An earlier state of a project, analysed under the present settings. */
export interface Baseline {
  readonly analysis: Analysis;
  /** As the user named it. */
  readonly label: string;
  /** For a git ref. */
  readonly commit?: string | undefined;
}

/** Why a baseline cannot be read. The message is fit to show. */
export class BaselineError extends Error {}

/**
 * `name` is a git ref, another checkout or a dbt target folder. Only a ref starts git. With
 * `findings`, the rules run on the baseline too.
 */
export function openBaseline(present: Analysis, name: string, { findings = false } = {}): Baseline {
  const options = findings ? present.options : { ...present.options, rules: [] };
  return { analysis: new Analysis(canonicalPath(name), createDiskHost(), options), label: name };
}
