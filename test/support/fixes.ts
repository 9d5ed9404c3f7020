import { applied } from '../../server/src/text/edit';
import { fixesOf } from '../../server/src/workspace/findings/fixes';
import { projectWith, type TestOptions } from './project';

export interface FixOptions extends TestOptions {
  /** Other files to lay over the example project. */
  readonly files?: Readonly<Record<string, string>>;
}

/** What each offered fix makes of a model, by its title, for the first finding of a rule. */
export function fixed(
  rule: string,
  sql: string,
  { files, ...options }: FixOptions = {},
): Record<string, string> {
  const { analysis, findings, node } = projectWith(
    { ...files, 'models/example.sql': sql },
    options,
  );
  const finding = findings.of(node('example').id).find((each) => each.rule === rule);
  if (!finding) throw new Error(`${rule} finds nothing in the model`);
  return Object.fromEntries(
    fixesOf(finding, findings).map(({ title, file, edits }) => [
      title,
      applied(analysis.lines(file).text, edits),
    ]),
  );
}
