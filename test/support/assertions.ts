import { determines } from '../../server/src/facts/dependencies';
import type { Summary, SummaryColumn } from '../../server/src/facts/facts';
import { proveKey } from '../../server/src/facts/keys';
import { liveRepetitions } from '../../server/src/facts/repetition';
import type { Node } from '../../server/src/project/node';
import type { Analysis } from '../../server/src/workspace/analysis';
import { inventoryOf } from '../../server/src/workspace/inventory';

/**
 * Checks one `--:` line against what a model's children see; undefined if it holds.
 *
 *     key a, b                     a minimal strict key; `key` alone: at most one row
 *     key-ignoring-nulls a         a minimal key of the rows where it is not NULL, and not strict
 *     not-key a, b                 no key of either kind; `not-strict-key`: perhaps one ignoring NULLs
 *     no-key                       no key at all
 *     sql-key a / not-sql-key a    the same without the model's own tests
 *     origin declared a, b         who said that this is a key
 *     determines a, b -> c         also `not-determines`
 *     never-null a, b              also `maybe-null` and `unknown-null`
 *     null-cause a left join       a part of the first cause
 *     provenance a computed        the class; `traced a` / `untraced a`: whether lineage is complete
 *     from a orders.total, x.y     all of its sources
 *     type a decimal(10, 2)        or `unknown`
 *     values a x, y                the whole value set, or `unknown`
 *     repeated a, b                a join still repeats them; also `not-repeated`
 *     columns a, b                 all, in order; `open` / `closed`: whether there may be more
 *     status partial               without this line, the model must be `read`
 *     edge orders carried a, b     or `transformed`, `dropped`, `joinedOn`
 *     joins one-to-many, many-to-one    each join in the order written; `?` for an unknown side
 */
export function checkAssertion(text: string, analysis: Analysis, node: Node): string | undefined {
  const [verb, rest] = firstWord(text);
  const summary = analysis.summary(node.id);
  if (!summary) return 'nothing is known of the model';
  const model = inventoryOf(analysis, node);
  const [subject, detail] = firstWord(rest);
  const names = listIn(rest);
  const column = (name: string) => named(model.columns, name);
  const facts = (list: readonly string[]) => list.map((name) => named(summary.columns, name));
  const same = (found: string | undefined, wanted: string) =>
    found === wanted ? undefined : `found ${found ?? 'nothing'}`;
  const each = (describe: (name: string) => string, wanted: string) => {
    const wrong = names.filter((name) => describe(name) !== wanted);
    return wrong.map((name) => `${name} is ${describe(name)}`).join(', ') || undefined;
  };
  const keyOn = (list: readonly string[]) =>
    model.keys.find((key) => sorted(key.columns) === sorted(list));
  const keysUnless = (holds: boolean) => {
    const keys = model.keys.map(
      (key) => `(${key.columns.join(', ')})${key.ignoresNulls ? ' ignoring NULLs' : ''}`,
    );
    return holds ? undefined : `the keys are: ${keys.join('; ') || 'none'}`;
  };

  switch (verb) {
    case 'key':
    case 'key-ignoring-nulls':
      return keysUnless(keyOn(names)?.ignoresNulls === (verb !== 'key'));
    case 'not-key':
    case 'not-strict-key':
      return keysUnless(!proveKey(summary, facts(names), { ignoringNulls: verb === 'not-key' }));
    case 'no-key':
      return keysUnless(model.keys.length === 0);
    case 'sql-key':
    case 'not-sql-key': {
      const own = analysis.model(node.id)?.own;
      const proof = own && proveKey(own, columnsIn(own, rest), { ignoringNulls: true });
      return same(proof ? 'sql-key' : 'not-sql-key', verb);
    }
    case 'origin':
      return (
        keysUnless(keyOn(listIn(detail)) !== undefined) ??
        same(keyOn(listIn(detail))?.origin, subject)
      );
    case 'determines':
    case 'not-determines': {
      const [from = [], to = []] = rest
        .split('->')
        .map((side) => columnsIn(summary, side).map(({ value }) => value));
      return same(
        determines(summary.dependencies, from, to) ? 'determines' : 'not-determines',
        verb,
      );
    }
    case 'never-null':
    case 'maybe-null':
    case 'unknown-null':
      return each((name) => `${column(name).nullable}-null`, verb);
    case 'null-cause': {
      const { nullCause } = column(subject);
      return nullCause?.includes(detail) ? undefined : same(nullCause, detail);
    }
    case 'provenance':
      return same(column(subject).provenance, detail);
    case 'traced':
    case 'untraced':
      return each((name) => (column(name).traced ? 'traced' : 'untraced'), verb);
    case 'from': {
      const sources = column(subject).sources.map((from) => `${from.relation}.${from.column}`);
      return same(sorted(sources), sorted(listIn(detail)));
    }
    case 'type':
      return same(column(subject).type ?? 'unknown', detail);
    case 'values':
      return same(sorted(column(subject).values ?? ['unknown']), sorted(listIn(detail)));
    case 'repeated':
    case 'not-repeated':
      return each((name) => {
        const live = liveRepetitions(summary, named(summary.columns, name));
        return live.length > 0 ? 'repeated' : 'not-repeated';
      }, verb);
    case 'columns':
      return same(model.columns.map(({ name }) => name).join(', '), names.join(', '));
    case 'open':
    case 'closed':
      return same(summary.open ? 'open' : 'closed', verb);
    case 'status': {
      const { status, gap } = analysis.digest(node.id);
      return status === rest ? undefined : `found ${status}${gap ? `: ${gap.reason}` : ''}`;
    }
    case 'edge': {
      const [part, list] = firstWord(detail);
      const edge = model.edges.find(({ relation }) => relation === subject);
      const found = Object.entries(edge ?? {}).find(([key]) => key === part)?.[1];
      return same(typeof found === 'object' ? sorted(found) : undefined, sorted(listIn(list)));
    }
    case 'joins':
      return same(joinsOf(analysis, node).join(', '), names.join(', '));
    default:
      throw new Error(`"${verb}" is not an assertion`);
  }
}

function joinsOf(analysis: Analysis, node: Node): string[] {
  const branch = analysis.model(node.id)?.branches[0];
  if (!branch) return [];
  return branch.relations
    .filter((relation) => relation.kind === 'join')
    .sort((a, b) => a.span.start - b.span.start)
    .map((join) => {
      const { left, right } = branch.facts.join(join);
      return `${left.count}-to-${right.count}`.replaceAll('unknown', '?');
    });
}

function columnsIn(summary: Summary, list: string): SummaryColumn[] {
  return listIn(list).map((name) => named(summary.columns, name));
}

function named<Column extends { name: string }>(columns: readonly Column[], name: string): Column {
  const found = columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new Error(`no column ${name} among: ${columns.map((column) => column.name).join(', ')}`);
}

function firstWord(text: string): [string, string] {
  const [word = ''] = text.split(' ');
  return [word, text.slice(word.length).trim()];
}

function listIn(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}

function sorted(items: readonly string[]): string {
  return items.toSorted().join(', ');
}
