/**
 * The format of a `.cases` file. Its cases share one project, so they can ref one another.
 *
 *     Any text before the first case is a description.
 *     --: rules join_fanout, narrow_read     only these rules run (`none` for none; default: all)
 *     --: dialect snowflake                  an adapter's name; a case can set its own
 *     --- file macros/money.sql              a file of the project, up to the next --- or ===
 *
 *     === revenue                            the model models/revenue.sql, and one test
 *     --: key day                            an assertion: see assertions.ts
 *     select day, sum(o.total) as total
 *     from {{ ref('orders') }} as o
 *     join {{ ref('payments') }} using (order_id) --! join_fanout error "once per `payment_id`"
 *     --- yml                                the model's properties, without its name
 *     columns: [{ name: day, data_tests: [not_null] }]
 *     --- own grainline.yml                  a file that only this case's project has
 *
 * `=== snapshots/history.sql` puts a case at that path. A mark `--! rule [severity] ["fragment"]`
 * (`#!` in YAML) expects a finding whose range covers its line; a line can have several. Any
 * other finding about the case's model is a false alarm.
 */
export interface CaseFile {
  readonly cases: readonly Case[];
  readonly files: Readonly<Record<string, string>>;
}

export interface Case {
  readonly name: string;
  readonly dialect: string | undefined;
  /** Undefined for all. */
  readonly rules: readonly string[] | undefined;
  readonly assertions: readonly string[];
  readonly marks: readonly Mark[];
  readonly ownFiles: Readonly<Record<string, string>>;
}

export interface Mark {
  readonly file: string;
  /** From 1. */
  readonly line: number;
  readonly rule: string;
  readonly severity: string | undefined;
  readonly fragment: string | undefined;
}

const MARK_START = /\s*(?:--|#)! /;
const MARK = /^(\w+)(?: (error|warning|info))?(?: "(.*)")?$/;

export function parseCaseFile(text: string): CaseFile {
  const [head = '', ...blocks] = text.replaceAll('\r\n', '\n').split(/^=== /m);
  const files: Record<string, string> = {};
  const shared = readBlock(`\n${head}`, undefined, files);
  if (shared.assertions.length + shared.marks.length > 0)
    throw new Error('assertions and marks belong in a case, after its === line');
  const cases = blocks.map((block) => {
    const title = block.slice(0, block.indexOf('\n')).trim();
    const own = readBlock(block, title.includes('/') ? title : `models/${title}.sql`, files);
    return { ...own, dialect: own.dialect ?? shared.dialect, rules: own.rules ?? shared.rules };
  });
  return { cases, files };
}

function readBlock(block: string, path: string | undefined, files: Record<string, string>): Case {
  const name = /([^/]*)\.\w+$/.exec(path ?? '')?.[1] ?? '';
  const marks: Mark[] = [];
  const ownFiles: Record<string, string> = {};
  const add = (into: Record<string, string>, file: string, lines: readonly string[]) => {
    if (file in into) throw new Error(`${file} is written twice`);
    into[file] = lines.map((line, index) => unmarked(line, file, index + 1, marks)).join('\n');
  };

  const [body = '', ...sections] = block.split(/^--- /m);
  const lines = body.split('\n').slice(1);
  const isStatement = (line: string) => line.startsWith('--: ');
  const statements = lines.filter(isStatement).map((line) => line.slice(4).trim());
  const sql = lines.filter((line) => !isStatement(line));
  if (path) add(files, path, sql);

  for (const section of sections) {
    const [title = '', ...content] = section.split('\n');
    const [kind, file] = title.trim().split(/\s+/);
    if (kind === 'yml' && path) {
      const list = path.startsWith('snapshots/') ? 'snapshots' : 'models';
      const properties = [`${list}:`, `  - name: ${name}`, ...content.map((line) => `    ${line}`)];
      add(files, `${list}/${name}_properties.yml`, properties);
    } else if (kind === 'file' && file) add(files, file, content);
    else if (kind === 'own' && file && path) add(ownFiles, file, content);
    else throw new Error(`"--- ${title}" is not "yml", "file PATH" or "own PATH" in a case`);
  }

  const setting = (key: string) =>
    statements.find((each) => each.startsWith(`${key} `))?.slice(key.length + 1);
  return {
    name,
    dialect: setting('dialect'),
    rules: setting('rules')
      ?.split(/\s*,\s*/)
      .filter((rule) => rule !== 'none'),
    assertions: statements.filter((each) => !/^(?:dialect|rules) /.test(each)),
    marks,
    ownFiles,
  };
}

function unmarked(text: string, file: string, line: number, marks: Mark[]): string {
  const [code = '', ...written] = text.split(MARK_START);
  for (const each of written) {
    const [, rule, severity, fragment] = MARK.exec(each.trim()) ?? [];
    if (!rule) throw new Error(`${file}:${line}: "${each}" is not: rule [severity] ["fragment"]`);
    marks.push({ file, line, rule, severity, fragment });
  }
  return code;
}
