import * as z from 'zod';
import { PRACTICE_CLASSES } from '../../../shared/src/practices-report';
import { DIALECTS } from '../sql/dialects';
import { below } from './data';
import type { Data, DataMap, YamlPath } from './node';

export const SETTINGS_FILE = 'grainline.yml';

const name = z.string().min(1);
const names = z.array(name).min(1);
const literal = z.union([z.string(), z.number(), z.boolean()]);
const dialectNames = Object.values(DIALECTS).flatMap((it) => [it.name, ...it.adapters]);
const threshold = z
  .string()
  .regex(/^\s*p\s*>=?\s*(0?\.\d+|0|1(\.0+)?)\s*$/, 'expected a condition such as "p > 0.8"');

const rule = z.strictObject({
  severity: z
    // YAML 1.1 reads a bare `off` as false.
    .union([z.enum(['error', 'warning', 'info', 'off']), z.literal('warn'), z.literal(false)], {
      error: 'expected error, warning, info or off',
    })
    .transform((value) => (value === false ? 'off' : value === 'warn' ? 'warning' : value))
    .optional()
    .describe("The severity of the rule's findings; `off` turns the rule off."),
  select: name.optional().describe('The models that this entry applies to, as a dbt selector.'),
  act: z
    .strictObject({
      queue: threshold.optional().describe('When a judged finding is put up for review.'),
      fail: threshold.optional().describe('When a judged finding reaches the gate.'),
    })
    .optional()
    .describe('What to do with a judged finding, by its probability `p`.'),
});

const waiver = z.strictObject({
  model: name.describe('The model whose findings are waived.'),
  rule: name.describe('The rule whose findings are waived.'),
  reason: name.describe('Why the findings are accepted.'),
  until: z.iso
    .date('expected a date such as 2027-06-30')
    .optional()
    .describe('The last day on which the waiver holds.'),
});

const domainType = z
  .object({
    fields: z.array(name).optional().describe('What values must agree on, such as a currency.'),
    refines: name.optional().describe('The type that this one is a special case of.'),
  })
  .catchall(literal.describe('A fixed value for one of the fields.'));

export const columnSettingsSchema = z
  .object({ type: name.optional().describe('A type that is declared under `types`.') })
  .catchall(
    z
      .union([literal, z.strictObject({ column: name.describe('The column that holds it.') })], {
        error: 'expected a value, or { column: NAME }',
      })
      .describe("A field of the column's type: a fixed value, or the column that holds it."),
  );

export const modelSettingsSchema = z.strictObject({
  columns: z.record(name, columnSettingsSchema).optional().describe('Domain types, by column.'),
  determines: z
    .array(
      z.strictObject({
        from: names.describe('Rows that agree on these columns...'),
        to: names.describe('...also agree on these.'),
      }),
    )
    .optional()
    .describe('Functional dependencies between its columns.'),
  keys: z
    .array(z.array(name))
    .optional()
    .describe('Lists of columns that each identify a row. An empty list means at most one row.'),
  assert: z.array(name).optional().describe('SQL conditions that every row must meet.'),
});

/** Why a row may have failed a test, in any project. */
export const BUILT_IN_EXPLANATIONS = {
  normal_for_its_kind: 'Rows of this kind are like this as a rule, so the test is too strict.',
  explained_by_another_field: 'Another field of the row gives a good reason for the value.',
  wrong: 'The data is wrong, and nothing in the row accounts for it.',
} as const;

/** With the built-in three, each has one of the keys 1 to 9. */
const MAX_OWN_EXPLANATIONS = 6;

const explanations = z.record(name, name).superRefine((given, context) => {
  const names = Object.keys(given);
  const complain = (message: string, ...path: string[]) => {
    context.addIssue({ code: 'custom', message, path });
  };
  if (names.length > MAX_OWN_EXPLANATIONS) complain(`expected at most ${MAX_OWN_EXPLANATIONS}`);
  for (const each of names) {
    if (Object.hasOwn(BUILT_IN_EXPLANATIONS, each) || each === 'cannot_tell')
      complain('that name is built in', each);
    else if (!/^\p{L}[\p{L}\p{N}_]*$/u.test(each))
      complain('expected a name of letters, digits and _, such as test_account', each);
  }
});

/** `grainline.yml`. The JSON Schema for editors describes this schema's input. */
export const settingsSchema = z.strictObject({
  dialect: z
    .enum([...new Set(dialectNames.filter((it) => it !== 'default'))])
    .optional()
    .describe('The SQL dialect, or a dbt adapter type. Set it where the project does not say.'),
  fail_on: z
    .enum(['error', 'warning', 'warn', 'info', 'never'])
    .transform((value) => (value === 'warn' ? 'warning' : value))
    .prefault('error')
    .describe('The least severity that makes `grainline check` fail.'),
  conventions: z
    .union([z.boolean(), name], { error: 'expected true, false or a path' })
    .default(true)
    .describe("Whether dbt-bouncer's checks are run, or the path of their configuration."),
  rules: z.record(name, rule).default({}).describe('Settings for rules, by name.'),
  practices: z
    .union([z.boolean(), z.array(z.enum(PRACTICE_CLASSES))], {
      error: `expected true, false or a list of ${PRACTICE_CLASSES.join(', ')}`,
    })
    .transform((value) => (value === true ? [...PRACTICE_CLASSES] : value || []))
    .prefault(false)
    .describe(
      "Whether `check` and the editor report dbt-project-evaluator's rules, or which classes.",
    ),
  waivers: z.array(waiver).default([]).describe('Findings that are accepted, with the reason.'),
  types: z.record(name, domainType).default({}).describe('Domain types, by name.'),
  models: z
    .record(name, modelSettingsSchema)
    .default({})
    .describe('What is known of a model, seed, snapshot or source (`source_name.table`).'),
  judge: z
    .strictObject({
      enabled: z.boolean().default(false).describe('Whether text may be sent to be judged.'),
      model: name.default('jev-latest').describe('The judging model.'),
      max_spend_usd: z.number().nonnegative().default(1).describe('The most that a run may cost.'),
      send_rows: z.boolean().default(false).describe('Whether sample rows may be sent.'),
    })
    .prefault({})
    .describe('Judged rules. The key is never in this file.'),
  adjudicate: z
    .strictObject({
      explanations: explanations
        .default({})
        .describe('Your own reasons why a row fails a test: a name, and when it applies.'),
    })
    .prefault({})
    .describe('The triage of the rows that failed a test.'),
  gating: z
    .strictObject({
      min_adjudications: z
        .int()
        .nonnegative()
        .default(20)
        .describe('How many human verdicts a family needs before its rules may fail a check.'),
    })
    .prefault({})
    .describe('When a judged rule has earned the gate.'),
});

export type Settings = z.output<typeof settingsSchema>;
export type ModelSettings = z.output<typeof modelSettingsSchema>;

/** A fault that is not yet located. `part` says whether the key or its value is wrong. */
export interface Complaint {
  readonly at: YamlPath;
  readonly part: 'key' | 'value';
  readonly message: string;
}

export interface Validated<Value> {
  readonly value?: Value;
  readonly complaints: readonly Complaint[];
}

export function defaultSettings(): Settings {
  return settingsSchema.parse({});
}

/** A section whose entries are all commented out is read as NULL, and means no entries. */
export function withoutEmptySections(data: DataMap): DataMap {
  const sections = ['rules', 'waivers', 'types', 'models', 'judge', 'adjudicate', 'gating'];
  return Object.fromEntries(
    Object.entries(data).filter(([key, value]) => value !== null || !sections.includes(key)),
  );
}

export function validate<Value>(
  schema: z.ZodType<Value>,
  data: Data,
  at: YamlPath,
): Validated<Value> {
  const result = schema.safeParse(data);
  if (result.success) return { value: result.data, complaints: [] };
  const complaints = result.error.issues.flatMap((issue): Complaint[] => {
    const path = issue.path.filter((step) => typeof step !== 'symbol');
    const where = path.join('.');
    if (issue.code !== 'unrecognized_keys') {
      const cause = issue.message.replace(/^Invalid \w+: /, '');
      const message = `Invalid ${where || 'settings'}: ${cause}.`;
      return [{ at: below(at, ...path), part: 'value', message }];
    }
    return issue.keys.map((key) => ({
      at: below(at, ...path, key),
      part: 'key',
      message: `Unknown key "${key}"${where && ` in ${where}`}.`,
    }));
  });
  return { complaints };
}
