import path from 'node:path';
import { Comparison, type ModelChange } from '../../server/src/workspace/comparison/comparison';
import { projectWith, ROOT } from '../support/project';

type Files = Record<string, string>;

export function compare(before: Files, after: Files, adapter?: string): Comparison {
  const [present, baseline] = [after, before].map(
    (files) => projectWith(files, { rules: [], adapter }).analysis,
  );
  return new Comparison(present, baseline);
}

/**
 * Each case is a project of its own, over the example project. It lists all its changes.
 *
 *     === spend                         starts a case, and its model models/spend.sql
 *     --: spend grain_changed major "fragment of the message"
 *     --: spend.total column_removed major by models/spend.sql:2 read by a+ b
 *     --: gap spend                     it cannot be compared
 *     select ...
 *     --- after                         the file above, after the edit
 *     --- file models/reader.sql        another file; `--- gone` deletes it, `--- new PATH` adds one
 *
 * `by` is the cause, a `+` marks a consumer that aggregates, and `nobody` stands for none.
 */
export function parseChangeCases(text: string) {
  return text
    .split(/^=== /m)
    .slice(1)
    .map((block) => {
      const [name, ...lines] = block.split('\n');
      const expected = lines.filter((line) => line.startsWith('--: ')).map((line) => line.slice(4));
      const body = lines.filter((line) => !line.startsWith('--: ')).join('\n');
      const [before, after]: Files[] = [{}, {}];
      const gone = new Set<string>();
      let file = '';
      for (const section of `file models/${name}.sql\n${body}`.split(/^--- /m)) {
        const [title, ...content] = section.split('\n');
        const [kind, named = file] = title.split(' ');
        file = named;
        if (kind === 'file') before[file] = content.join('\n');
        if (kind === 'gone') gone.add(file);
        after[file] = content.join('\n');
      }
      const kept = Object.entries(after).filter(([each]) => !gone.has(each));
      return { name, expected, before, after: Object.fromEntries(kept) };
    });
}

/** A change as a case writes it, with as much detail as the matching expectation has. */
export function written(change: ModelChange, expected: string[], { present }: Comparison): string {
  const { node, column, kind, level, message, cause, consumers } = change;
  const head = `${node.label}${column === undefined ? '' : `.${column}`} ${kind} ${level}`;
  const wanted = expected.find((each) => each.startsWith(head)) ?? '"?"';
  const fragment = /"(.*)"/.exec(wanted)?.[1];
  const plain = wanted.replace(/".*"/, '');
  const { place } = cause;
  const line = place && present.lines(place.file).lineAt(place.start) + 1;
  const where = place ? `${path.posix.relative(ROOT, place.file)}:${line}` : 'nowhere';
  const label = ['macro', 'var'].includes(cause.kind) ? `${cause.kind} ${cause.label} ` : '';
  const readers = consumers.map(({ name, aggregates }) => name + (aggregates ? '+' : ''));
  return [
    head,
    fragment && `"${message.includes(fragment) ? fragment : message}"`,
    /(?<!read) by /.test(plain) && `by ${label}${where}`,
    plain.includes(' read by ') && `read by ${readers.join(' ') || 'nobody'}`,
  ]
    .filter(Boolean)
    .join(' ');
}
