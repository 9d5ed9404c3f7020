import { toJSONSchema } from 'zod';
import { GENERATED } from '../rules/pages';
import { CHECKS } from './catalogue';
import { CATEGORIES, categoryOf, type Check } from './check';

/** docs/rules/dbt-bouncer.md. */
export function checksPage(): string {
  const sections = CATEGORIES.flatMap((category) => [
    `## ${category}`,
    [
      '| Code | Name | What must hold | Parameters |',
      '| - | - | - | - |',
      ...CHECKS.filter((check) => categoryOf(check) === category)
        .toSorted((a, b) => (a.code < b.code ? -1 : 1))
        .map(rowOf),
    ].join('\n'),
  ]);
  const lead =
    'A parameter with no `?` and no default is required. See [conventions](../conventions.md) for the configuration.';
  return `${[GENERATED, "# dbt-bouncer's checks", lead, ...sections].join('\n\n')}\n`;
}

/** `name` if it is required, `name?` if it is optional, or `name=default`. */
export function parametersOf({ parameters }: Check): string[] {
  const schema = toJSONSchema(parameters, { io: 'input', unrepresentable: 'any' });
  return Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const fallback = typeof property === 'object' ? property.default : undefined;
    if (fallback !== undefined) return `${name}=${JSON.stringify(fallback).replaceAll('"', '')}`;
    return schema.required?.includes(name) ? name : `${name}?`;
  });
}

function rowOf(check: Check): string {
  const parameters = parametersOf(check).map((each) => `\`${each}\``);
  return `| ${check.code} | \`${check.name}\` | ${check.summary} | ${parameters.join(', ')} |`;
}
