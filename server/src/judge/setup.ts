import type { Analysis } from '../workspace/analysis';
import { limitsFrom, type Limits } from './limits';
import { providerFor, type EditorSecrets, type Environment, type Provider } from './provider';

/** All that decides where a call goes and what it may cost. */
export interface Setup {
  readonly provider: Provider;
  readonly model: string;
  readonly capUsd: number;
  readonly limits: Limits;
}

export interface SetupRequest {
  readonly analysis: Analysis;
  readonly editor?: EditorSecrets | undefined;
  /** Default: the process's. */
  readonly env?: Environment | undefined;
  /** Default: `judge.max_spend_usd`. */
  readonly maxSpendUsd?: number | undefined;
}

export function setupOf(request: SetupRequest): Setup {
  const { analysis, editor, env = process.env } = request;
  const settings = analysis.project.settings().judge;
  return {
    provider: providerFor(analysis.project.root, env, editor),
    model: settings.model,
    capUsd: request.maxSpendUsd ?? settings.max_spend_usd,
    limits: limitsFrom(env),
  };
}
