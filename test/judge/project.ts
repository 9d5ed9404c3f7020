import { expect, onTestFinished } from 'vitest';
import { Analysis } from '../../server/src/workspace/analysis';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { BARE } from '../cli/shop';
import type { Files } from '../cli/run';
import { startJudgeServer, type ServerOptions } from './server';

export const KEY = 'ts-not-a-real-key';

/** A server that goes when the test ends, and fails it if a request broke the protocol. */
export async function serving(options: ServerOptions = {}) {
  const server = await startJudgeServer({ key: KEY, ...options });
  onTestFinished(async () => {
    await server.close();
    expect(server.violations).toEqual([]);
  });
  const env = {
    TYPESAFE_BASE_URL: server.url,
    TYPESAFE_API_KEY: KEY,
    GRAINLINE_JUDGE_REQUESTS_PER_MINUTE: '6000000',
  };
  return { server, env };
}

/** Each model has one filter, and so one question of `predicate_intent`. */
export function filtered(count: number): Files {
  const models = Array.from({ length: count }, (_, n) => [
    `models/m${n}.sql`,
    `select id from raw.orders where status = 's${n}'`,
  ]);
  return { ...BARE, ...(Object.fromEntries(models) as Files) };
}

/** As a new process would find it. */
export function opened(root: string) {
  const analysis = new Analysis(root, createDiskHost(), { now: 0 });
  return { analysis, nodes: analysis.checked() };
}
