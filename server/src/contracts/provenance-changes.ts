import { verdictOf } from '../facts/nullability';
import { aligned, linkedNumbering } from './alignment';
import type { Sides, TracedChange } from './change';
import type { Pair } from './column-pair';
import { ANY_TABLE, isOperator, Numbering, rewriter, term, termsIn, type Term } from './term';

/** How a column's value is now made differently. Only a new default for NULL is major. */
export function provenanceChange(pair: Pair, sides: Sides): TracedChange | undefined {
  const { name, before, after, redefined } = pair;
  if (before.hazy || after.hazy) return undefined;
  const change = (level: 'major' | 'none', message: string, was: string, now: string) => {
    const clues = { now: after.own.lineage.change?.site ?? after.own.site };
    return { kind: 'provenance_changed', level, message, before: was, after: now, clues } as const;
  };
  const [was, now] = [before.provenance, after.provenance];
  if (redefined ? gainedDefault(pair) : inheritsDefault(pair, sides)) {
    if (verdictOf(before.all.nullability) === 'never') return undefined;
    const message = `A default now stands in for NULL in ${name}, so missing values look like real ones.`;
    return change('major', message, was, 'defaulted');
  }
  // The same work may have moved to another model, or here from one.
  const [old, present] = [sides.before, sides.after].map(({ contract }) =>
    [...contract.tables].sort().join(),
  );
  if (!redefined || old !== present) return undefined;
  if (was !== now) {
    const idle = was === 'defaulted' && verdictOf(after.own.nullability) === 'never';
    return idle ? undefined : change('none', `${name} was ${was}, and is now ${now}.`, was, now);
  }
  const [from, to] = [factorsIn(before.definition), factorsIn(after.definition)];
  if (from !== to) {
    const message = `The arithmetic of ${name} used ${from}, and now uses ${to}.`;
    return change('none', message, from, to);
  }
  const [made, making] = otherAggregate(pair) ?? otherColumn(pair, sides) ?? [];
  if (!made || !making) return undefined;
  return change('none', `${name} was ${made}, and is now ${making}.`, made, making);
}

function gainedDefault({ before, after }: Pair): boolean {
  if (after.provenance === 'defaulted' && before.provenance !== 'defaulted') return true;
  // It may be deep in a formula, or be the ELSE of a CASE that had none.
  const [was, now] = [before.definition, after.definition];
  if (!was || !now || verdictOf(after.own.nullability) !== 'never') return false;
  const numbering = new Numbering();
  return numbering.of(withoutDefaults(was)) === numbering.of(withoutDefaults(now));
}

function withoutDefaults(value: Term): Term {
  const strip: (part: Term) => Term = rewriter((part) => {
    const { op, parts } = part;
    const last = parts.at(-1);
    if (!last || last.table !== undefined || last.parts.length > 0) return undefined;
    if (op === 'call coalesce' && parts.length === 2) return parts[0] && strip(parts[0]);
    if (!isOperator(part, 'case')) return undefined;
    return term('case', ...parts.slice(0, -1).map(strip), term('null'));
  });
  return strip(value);
}

/** It is a copy of a parent's column that gained a default. */
function inheritsDefault({ after }: Pair, { changesOf }: Sides): boolean {
  const { table, op } = after.definition ?? {};
  return (table === undefined ? [] : changesOf(table)).some(
    ({ kind, level, column }) =>
      kind === 'provenance_changed' && level === 'major' && column?.toLowerCase() === op,
  );
}

function otherAggregate({ before, after }: Pair): string[] | undefined {
  const [was, now] = [before, after].map(({ definition }) =>
    AGGREGATES.exec(definition?.op ?? '')?.[1]?.toUpperCase(),
  );
  if (!was || !now || was === now) return undefined;
  // COUNT can be written as a SUM of ones, or as a COUNT DISTINCT of a key.
  const numbering = new Numbering();
  const [from, to] = [before, after].map(({ definition }) =>
    definition?.parts.map((part) => numbering.of(part)).join(),
  );
  const counts = [was, now].some((name) => name.startsWith('COUNT'));
  return counts && from !== to ? undefined : [`made by ${was}`, `made by ${now}`];
}

const AGGREGATES = /^aggregate (sum|avg|min|max|median|count|count distinct)$/;

/** It is still a copy, but of a column that nothing shows to be equal. */
function otherColumn({ before, after }: Pair, sides: Sides): string[] | undefined {
  const isCopy = (value: Term | undefined): value is Term =>
    value?.table !== undefined && value.table !== ANY_TABLE;
  if (!isCopy(before.definition) || !isCopy(after.definition)) return undefined;
  const { before: then, after: now } = aligned(sides, 'all');
  const was = then.definition(before.all.name.toLowerCase());
  const is = now.definition(after.all.name.toLowerCase());
  if (!isCopy(was) || !isCopy(is) || was.op === is.op) return undefined;
  const numbering = linkedNumbering(then, now);
  if (numbering.of(was) === numbering.of(is)) return undefined;
  return [was, is].map(({ op }) => `a copy of \`${op}\``);
}

/** The numbers that a value is scaled or shifted by. 0 and 1 come and go in mere rewrites. */
function factorsIn(definition: Term | undefined): string {
  const numbers = (definition ? termsIn(definition) : [])
    .flatMap(({ op, parts }) => (/^call [-+*/]$/.test(op) ? parts : []))
    .flatMap(({ op, table }) => (table === undefined && /^-?[\d.]+$/.test(op) ? [Number(op)] : []))
    .filter((number) => number !== 0 && Math.abs(number) !== 1);
  return [...new Set(numbers)].sort((a, b) => a - b).join(', ') || 'no number';
}
