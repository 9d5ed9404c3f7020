import { BY_VALUE, single } from '../project/steps';
import type { Findings } from '../workspace/findings/findings';
import type { Purpose } from './check';
import type { ConfigFile } from './config/file';
import { findConfig } from './config/find';
import type { Conventions } from './conventions';

/** Undefined if the project has no configuration, and then the checks' code is not loaded. */
export async function openConventions(
  findings: Findings,
  purpose: Purpose,
): Promise<Conventions | undefined> {
  const state = stateOf(findings);
  if (!state.file()) return undefined;
  const { Conventions } = await import('./conventions');
  const conventions = (state.conventions ??= new Conventions(findings, state.file));
  await conventions.load(purpose);
  return conventions;
}

export function configFileOf(findings: Findings): ConfigFile | undefined {
  return stateOf(findings).file();
}

interface State {
  readonly file: () => ConfigFile | undefined;
  conventions?: Conventions;
}

const STATES = new WeakMap<Findings, State>();

function stateOf(findings: Findings): State {
  const { analysis } = findings;
  const state = STATES.get(findings) ?? {
    file: single(analysis.host, () => findConfig(analysis), BY_VALUE),
  };
  STATES.set(findings, state);
  return state;
}
