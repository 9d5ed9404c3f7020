import { z } from 'zod';
import { withThousands } from '../../../../shared/src/counted';
import { quoted } from '../../facts/evidence';
import { asList, asMap, asText } from '../../project/data';
import type { DataMap } from '../../project/node';
import { defineArtifact } from '../artifact';
import { defineCheck, type Check, type Undecided } from '../check';

const RUN_RESULTS = defineArtifact(
  'run_results.json',
  'Run `dbt build`, which writes it.',
  ({ results }) =>
    new Map(
      asList(results)
        .map(asMap)
        .flatMap(({ unique_id, execution_time, adapter_response }) => {
          const id = asText(unique_id);
          const result: RunResult = {
            seconds: typeof execution_time === 'number' ? execution_time : undefined,
            response: asMap(adapter_response),
          };
          return id === undefined ? [] : [[id, result] as const];
        }),
    ),
);

export const RUN_RESULTS_CHECKS: readonly Check[] = [
  resultRow('RR001', 'check_run_results_max_execution_time', {
    summary: 'Nothing took longer than so many seconds in the last run.',
    parameters: z.object({ max_execution_time_seconds: z.number().positive() }),
    fault({ seconds }, { max_execution_time_seconds: most }) {
      if (seconds === undefined) return { undecided: 'its result has no `execution_time`' };
      return seconds > most
        ? `took ${above(seconds, most)} s in the last run, and may take ${withThousands(most)} s`
        : undefined;
    },
  }),
  resultRow('RR002', 'check_run_results_max_gigabytes_billed', {
    summary: 'BigQuery billed nothing for more than so many gigabytes in the last run.',
    parameters: z.object({ max_gigabytes_billed: z.number().positive() }),
    fault({ response }, { max_gigabytes_billed: most }) {
      // It ran no query.
      if (Object.keys(response).length === 0) return undefined;
      if (typeof response.bytes_billed !== 'number')
        return { undecided: 'its result has no `bytes_billed`, which only BigQuery reports' };
      const billed = response.bytes_billed / 1e9;
      return billed > most
        ? `was billed for ${above(billed, most)} GB in the last run, and the limit is ${withThousands(most)} GB`
        : undefined;
    },
  }),
];

interface RunResult {
  readonly seconds: number | undefined;
  readonly response: DataMap;
}

interface ResultShape<Parameters extends z.ZodObject> {
  readonly summary: string;
  readonly parameters: Parameters;
  /** How a result breaks it, as a predicate. */
  readonly fault: (
    result: RunResult,
    values: z.output<Parameters>,
  ) => string | Undecided | undefined;
}

function resultRow<Parameters extends z.ZodObject>(
  code: string,
  name: string,
  { summary, parameters, fault }: ResultShape<Parameters>,
): Check {
  return defineCheck({
    ...{ code, name, summary, parameters },
    on: ['model', 'seed', 'snapshot', 'test', 'unit_test'],
    lacks: RUN_RESULTS.lacks,
    *check({ id, label, config }, values, context) {
      // Today's run says nothing of a baseline's other code.
      const { present, resources } = context;
      if (present && present.project.resources.code(id)?.text !== resources.code(id)?.text) return;
      const result = RUN_RESULTS.entry(id, context);
      const found = result && fault(result, values);
      if (typeof found === 'string') yield { message: `${quoted(label)} ${found}.` };
      else if (found) yield found;
      else if (!result && config.materialized !== 'ephemeral')
        yield { undecided: RUN_RESULTS.omits(context) };
    },
  });
}

/** Rounded, but never so far that it no longer exceeds the limit. */
function above(value: number, limit: number): string {
  const rounded = [1, 2, 3, 6].map((digits) => Number(value.toFixed(digits)));
  return withThousands(rounded.find((each) => each > limit) ?? value);
}
