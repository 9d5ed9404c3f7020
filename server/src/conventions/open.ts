import { BY_VALUE } from '../project/steps';
import type { Findings } from '../workspace/findings/findings';
import { perAnalysis } from '../workspace/per-analysis';
import type { Purpose } from './check';
import type { ConfigFile } from './config/file';
import { findConfig } from './config/find';
import type { Conventions } from './conventions';

/** Undefined if the project has no configuration, and then the checks' code is not loaded. */
export async function openConventions(
  findings: Findings,
  purpose: Purpose,
): Promise<Conventions | undefined> {
  if (!configFileOf(findings)) return undefined;
  const { Conventions } = await import('./conventions');
  const conventions =
    OPENED.get(findings) ?? new Conventions(findings, () => configFileOf(findings));
  OPENED.set(findings, conventions);
  await conventions.load(purpose);
  return conventions;
}

export function configFileOf({ analysis }: Findings): ConfigFile | undefined {
  return configFile(analysis, undefined);
}

const configFile = perAnalysis(findConfig, BY_VALUE);
const OPENED = new WeakMap<Findings, Conventions>();
