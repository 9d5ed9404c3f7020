import fs from 'node:fs';
import * as z from 'zod';
import { Refusal } from '../exit';

export type Inputs = z.infer<typeof inputsSchema>;
export type WorkflowEvent = z.infer<typeof eventSchema>;

const text = z.string().optional();
const flag = (fallback: boolean) =>
  z.stringbool({ error: 'expected true or false' }).default(fallback);

const inputsSchema = z.object({
  'project-dir': z.string().default('.'),
  baseline: text,
  select: text,
  dialect: text,
  target: text,
  vars: text,
  'fail-on': z.enum(['error', 'warning', 'warn', 'info', 'never']).default('never'),
  'fail-on-change': z.enum(['major', 'minor', 'any', 'never']).default('never'),
  comment: flag(true),
  witness: flag(false),
  'upload-sarif': flag(false),
  token: text,
});

const commit = z.string().regex(/^[\da-f]{40,64}$/);
const eventSchema = z.object({
  before: commit.optional(),
  pull_request: z
    .object({ number: z.int(), base: z.object({ sha: commit }), head: z.object({ sha: commit }) })
    .optional(),
  merge_group: z.object({ base_sha: commit }).optional(),
});

/** action.yml passes the input `fail-on` as GRAINLINE_FAIL_ON. An empty one was not given. */
export function inputsFrom(env: NodeJS.ProcessEnv): Inputs {
  const given = Object.keys(inputsSchema.shape).flatMap((name) => {
    const value = env[`GRAINLINE_${name.toUpperCase().replaceAll('-', '_')}`]?.trim();
    return value ? [[name, value] as const] : [];
  });
  const { data, error } = inputsSchema.safeParse(Object.fromEntries(given));
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => `input ${path.join('.')}: ${message}`);
  throw new Refusal(faults.join('\n'));
}

export function eventFrom({ GITHUB_EVENT_PATH }: NodeJS.ProcessEnv): WorkflowEvent {
  if (!GITHUB_EVENT_PATH) return {};
  try {
    return eventSchema.parse(JSON.parse(fs.readFileSync(GITHUB_EVENT_PATH, 'utf8')));
  } catch {
    throw new Refusal(`${GITHUB_EVENT_PATH} does not hold a workflow's event.`);
  }
}
