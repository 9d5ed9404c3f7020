import { literalCalls, referenceOf } from './references';
import type { FirstPass } from './rendering';

/** Other `.py` files may sit among the models. */
export function isPythonModel(code: string): boolean {
  return /^def[ \t]+model[ \t]*\(/m.test(code);
}

/** dbt itself takes only literal arguments from a Python model, without running it. */
export function pythonFirstPass(code: string): FirstPass {
  const calls = literalCalls(code, ['dbt.ref', 'dbt.source', 'dbt.config']);
  return {
    configs: calls.filter(({ name }) => name === 'dbt.config').map(({ named }) => named),
    references: calls
      .filter(({ name }) => name !== 'dbt.config')
      .flatMap((call) => referenceOf(call) ?? []),
  };
}
