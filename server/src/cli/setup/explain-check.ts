import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { checkCalled, CHECKS } from '../../conventions/catalogue';
import { categoryOf } from '../../conventions/check';
import { parametersOf } from '../../conventions/page';
import { didYouMean } from '../../text/nearest';
import { Refusal } from '../exit';
import { table } from '../table';
import { colour, highlighted, print, printJson } from '../terminal';

/** One of dbt-bouncer's checks, by its name or its code. */
export function explainCheck(asked: string, format: string): void {
  const check = checkCalled(asked);
  if (!check) {
    const names = CHECKS.map(({ name }) => name);
    throw new Refusal(`no dbt-bouncer check is called "${asked}".${didYouMean(asked, names)}`);
  }
  const { name, code, summary } = check;
  const [theme, parameters] = [categoryOf(check), parametersOf(check)];
  if (format === 'json') {
    printJson({
      schemaVersion: SCHEMA_VERSION,
      rules: [{ name, theme, code, summary, parameters }],
    });
    return;
  }
  print([
    `${colour.bold(name)} (${code}, under ${theme} in dbt-bouncer's configuration)`,
    ...table([[highlighted(summary)]]),
    ...(parameters.length > 0
      ? ['', colour.bold('Parameters'), ...table(parameters.map((each) => [each]))]
      : []),
  ]);
}
