import type { Node } from '../project/node';
import type { Analysis } from '../workspace/analysis';

export interface JudgeRequest {
  readonly analysis: Analysis;
  readonly nodes: readonly Node[];
  /** Default: all. */
  readonly families?: readonly string[] | undefined;
  /** From the editor's secret storage and user settings. The environment wins over both. */
  readonly editor?: { readonly key?: string | undefined; readonly baseUrl?: string | undefined };
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { done: number; total: number; spentUsd: number }) => void;
}

export interface JudgeOutcome {
  /** Counts of questions. */
  readonly answered: number;
  readonly cached: number;
  readonly unanswered: number;
  readonly calls: number;
  readonly spentUsd: number;
  readonly stoppedBy?: 'cap' | 'cancel' | 'refusal' | undefined;
  /** Each is fit to show. */
  readonly faults: readonly string[];
  /** One or two sentences that say all of the above. */
  readonly summary: string;
}

/** Why a run cannot start, such as a missing key. The message is fit to show. */
export class JudgeError extends Error {}

/** Asks what is not yet answered, and stores each answer as it comes. It yields between nodes. */
export declare function judge(request: JudgeRequest): Promise<JudgeOutcome>;
