import type { Column } from '../../plan/expression';
import type { Relation } from '../../plan/plan';
import { outputOf } from '../../plan/walk';
import { creationOf } from './inputs';
import { quoteName } from './literals';
import type {
  Program,
  ProgramOptions,
  Selection,
  SelectOptions,
  SqlType,
  Subject,
} from './program';
import { select } from './rows';
import { Survey } from './survey';
import { Writer } from './writer';

/** Translates a plan, or a slice of it, to DuckDB SQL. It runs nothing. */
export function emitProgram(subject: Subject, options: ProgramOptions = {}): Program {
  const root = options.root ?? subject.plan.root;
  const outputs = options.outputs ?? outputOf(root);
  const survey = new Survey(subject, options);
  survey.enter(root);
  for (const column of [...outputs, ...(options.keep ?? [])]) survey.need(column);
  for (const extra of options.extras ?? []) survey.extra(extra, root);
  const sources = survey.inputs.finish();
  const inputs = sources.map(({ input }) => input);
  const standIns = [...survey.standIns.values()];

  const names = new Map<Column, string>();
  const nameOf = (column: Column): string => {
    const name = names.get(column) ?? `c${names.size}`;
    names.set(column, name);
    return name;
  };
  let types: ReadonlyMap<Column, SqlType | undefined> | undefined;

  function write(relation: Relation, wanted: SelectOptions, named?: readonly Column[]): Selection {
    const writer = new Writer(survey, sources, nameOf, wanted);
    const rows = writer.rows(relation);
    const columns = named ?? outputOf(relation).filter((column) => rows.columns.includes(column));
    const origins = (wanted.origins ?? []).map((_, index) => `origin_${index}`);
    const extras = (wanted.extras ?? []).map((_, index) => `extra_${index}`);
    const items = [
      ...columns.map(
        (column, index) =>
          `t.${nameOf(column)} AS ${named ? quoteName(column.name || `column ${index + 1}`) : nameOf(column)}`,
      ),
      ...origins.map(
        (name, index) =>
          `${rows.origins.includes(`g${index}`) ? `list_sort(coalesce(t.g${index}, []))` : 'CAST([] AS BIGINT[])'} AS ${name}`,
      ),
      ...(wanted.extras ?? []).map(
        (extra, index) => `${writer.value(extra).text} AS extra_${index}`,
      ),
    ];
    // SQL has no result without columns.
    const body = select(
      items.length > 0 ? items : ['1 AS present'],
      `FROM (${rows.sql}) t ORDER BY t.o`,
    );
    return { sql: writer.withClause() + body, columns, origins, extras };
  }

  return {
    inputs,
    whole:
      root === subject.plan.root &&
      standIns.length === 0 &&
      outputOf(root).every((column) => outputs.includes(column)),
    standIns,
    relations: survey.relations,
    // With no input, it is still a statement that can be run.
    load: (rows) =>
      inputs.map((input) => creationOf(input, rows.get(input) ?? [])).join('\n') ||
      'DROP TABLE IF EXISTS input_0;',
    select: (relation, wanted = {}) => write(relation, wanted),
    result: (wanted = {}) => write(root, wanted, outputs),
    typeOf(column) {
      if (!types) {
        const writer = new Writer(survey, sources, nameOf, {});
        writer.rows(root);
        ({ types } = writer);
      }
      return types.get(column);
    },
  };
}
