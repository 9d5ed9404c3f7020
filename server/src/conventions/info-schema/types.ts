import { z } from 'zod';
import { familyOf, typeText, type TypeFamily } from '../../facts/data-types';
import { listed, quoted } from '../../facts/evidence';
import { columnFinder, unquoted } from '../../facts/names';
import type { NodeId } from '../../project/node';
import { below } from '../../project/data';
import type { Engine } from '../../project/project';
import { parseTypeName } from '../../sql/parse';
import type { CheckContext } from '../check';
import { selectItemOf } from '../shapes/column-places';
import { shape } from '../shapes/shape';
import { gapOf, storedNode, unknown } from './shape';

export const typesMatch = shape({
  summary: 'The declared type of a column is of the same family as the type that its SQL gives.',
  on: 'model',
  parameters: z.object({}),
  passRestsOn: ['properties'],
  *check(model, _, context) {
    const engine = context.analysis.project.engine();
    const declared = model.columns.flatMap(({ name, dataType = '', at }) => {
      const kind = name.includes('.') ? undefined : kindOf(dataType, engine);
      return kind ? [{ name, dataType, at, kind }] : [];
    });
    if (declared.length === 0) return;
    const inferredType = inferredTypes(model.id, context);
    const untyped: string[] = [];
    for (const { name, dataType, at, kind } of declared) {
      const inferred = inferredType(name);
      if (inferred === undefined) untyped.push(name);
      const found = kindOf(inferred ?? '', engine);
      if (!found || found.family === kind.family || (found.isWhole && kind.isWhole)) continue;
      const item = selectItemOf(model.id, name, context.analysis);
      yield {
        message:
          `Column ${quoted(name)} of ${quoted(model.label)} is declared as ${quoted(dataType)}, ` +
          `but the SQL gives ${quoted(inferred ?? '')}.`,
        at: below(at, 'data_type'),
        about: [name],
        related: item ? [{ at: item, message: 'The column is made here.' }] : [],
      };
    }
    if (untyped.length === 0) return;
    const reason = gapOf(model.id, context) ?? `the SQL gives no sure type for ${listed(untyped)}`;
    yield unknown(reason, context);
  },
});

/** The type that a node's SQL gives a column, whatever its own YAML declares. */
export function inferredTypes(id: NodeId, context: CheckContext) {
  const find = columnFinder(context.analysis.model(id)?.own.columns ?? []);
  return (name: string): string | undefined => {
    const type = find(name)?.type;
    if (type && type.name !== '') return typeText(type);
    return storedNode(id, context)?.types.get(unquoted(name).toLowerCase());
  };
}

interface TypeKind {
  readonly family: TypeFamily;
  /** An integer, or a decimal with no fraction: Snowflake has one type for both. */
  readonly isWhole: boolean;
}

/** dbt names the types that it infers as Apache Arrow does. */
const ARROW_TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(?:large)?utf8(?:view)?$/i, 'text'],
  [/^u?int(?:8|16|32|64|128)$/i, 'integer'],
  [/^float(?:16|32)$/i, 'float'],
  [/^decimal(?:32|64|128|256)\b/i, 'decimal'],
  [/^date(?:32|64)$/i, 'date'],
  [/^timestamp\([a-z].*$/i, 'timestamp'],
];

/** Undefined for a type outside the families, which is compared with nothing. */
function kindOf(text: string, { dialect, adapter }: Engine): TypeKind | undefined {
  const inSql = ARROW_TYPES.reduce((name, [arrow, sql]) => name.replace(arrow, sql), text.trim());
  const parsed = parseTypeName(inSql, dialect);
  const type = 'type' in parsed ? parsed.type : undefined;
  const family = familyOf(type);
  if (!type || !family || family === 'other') return undefined;
  const [precision, scale = 0] = type.parameters;
  const hasNoFraction = precision === undefined ? adapter === 'snowflake' : scale === 0;
  return { family, isWhole: family === 'integer' || (family === 'decimal' && hasNoFraction) };
}
