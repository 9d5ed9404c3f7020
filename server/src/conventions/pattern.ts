import { z } from 'zod';
import { compilePattern, type Pattern } from '../project/python-pattern';

export { compilePattern, type Pattern };

/** White space around it is dropped, as dbt-bouncer does. */
export const pattern = patternSchema((source) => compilePattern(source.trim()));

/** One or a list of them. */
export const patterns = z.preprocess((given) => [given].flat(), z.array(pattern)).default([]);

/** `.` also matches a line break. */
export const multilinePattern = patternSchema((source) => compilePattern(source.trim(), 's'));

/** White space around it counts. */
export const untrimmedPattern = patternSchema((source) => compilePattern(source));

function patternSchema(compile: (source: string) => Pattern) {
  return z.string().transform((source, context): Pattern => {
    try {
      return compile(source);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      context.addIssue(`\`${source}\` is not a valid regular expression: ${error.message}`);
      return z.NEVER;
    }
  });
}
