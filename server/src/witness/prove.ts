import type { Witness, WitnessOutcome } from '../../../shared/src/witness';
import { listed } from '../facts/evidence';
import type { Scan } from '../plan/plan';
import type { Claim, Claims, Damage, Suspect } from './claim';
import type { Database } from './database';
import { differenceOf, indexesIn } from './differences';
import { NOW } from './emit/program';
import { extentsOf, type Extent } from './extent';
import { Layout } from './layout';
import { inputTable, namedIn, resultTable } from './present';
import { candidatesFor, type Candidate } from './rows/candidates';
import { search, type Budget, type Outcome } from './search';
import { isAllowed, type Data } from './tables';
import { Trial, type Seen } from './trial';

/** A note names this many stand-ins, and counts the rest. */
const TOLD_STAND_INS = 3;

/** A wide table keeps room for the columns that the explanation names. */
const DAMAGED_COLUMNS = 3;
/** DuckDB is slow to plan this many operators, so a slice of them gets its turn sooner. */
const LARGE_PLAN = 30;
const TRIALS_OF_LARGE_PLAN = 3;

interface Confirmed {
  readonly damage: Damage;
  /** The rows of the parents that were run. */
  readonly parents: ReadonlyMap<Scan, Seen>;
}

/** Seeks rows for each claim, running as much of the model as will show the damage. */
export async function prove(
  suspect: Suspect,
  claimsOf: Claims,
  database: Database,
  budget: Budget,
): Promise<WitnessOutcome> {
  const open = [...claimsOf(suspect)].map((claim) => ({
    claim,
    extents: extentsOf(claim, suspect),
  }));
  const failures: Failure[] = [];
  while (open.length > 0 && performance.now() < budget.deadline) {
    const next = open.shift();
    const extent = next?.extents.next();
    if (!next || !extent || extent.done) continue;
    const { claim } = next;
    open.push(next);
    const layout = new Layout(suspect.subject, extent.value.options);
    if (!claim.aim.through.every((each) => isRun(each, layout))) {
      failures.push({ kind: 'none', trials: 0, fault: 'a step on the way has no translation' });
      continue;
    }
    // One extent must leave time for the smaller ones.
    const deadline = (performance.now() + budget.deadline) / 2;
    const outcome = await search(
      candidatesFor(Layout.tablesOf([layout]), [[layout, claim.aim]]),
      (data) => confirm(claim, layout, data, database),
      { ...budget, deadline },
      !extent.value.note && layout.program.relations.length > LARGE_PLAN
        ? TRIALS_OF_LARGE_PLAN
        : undefined,
    );
    if (outcome.kind === 'none') failures.push(outcome);
    else
      return {
        kind: 'found',
        witness: witnessFrom(outcome, { claim, layout, suspect }, extent.value),
      };
  }
  return { kind: 'none', reason: reasonOf(failures, budget) };
}

type Failure = Extract<Outcome<unknown>, { kind: 'none' }>;

export function reasonOf(failures: readonly Failure[], { deadline }: Budget): string {
  const trials = failures.reduce((sum, each) => sum + (each.fault ? 0 : each.trials), 0);
  const fault = failures.findLast((each) => each.fault)?.fault?.split('\n')[0];
  if (performance.now() > deadline) return 'The search for rows ran out of time.';
  if (trials > 0) return `No rows made the query go wrong (sets tried: ${trials}).`;
  if (fault) return `The query could not be run in DuckDB: ${fault}`;
  if (failures.length === 0) return 'The wrong outcome cannot be put as a check on this query.';
  return 'No rows were found that would do the damage and respect what is known of the inputs.';
}

export function standInNotes({ program: { standIns } }: Layout): string[] {
  const said = [...new Set(standIns.map(({ says }) => says))];
  const more = said.length - TOLD_STAND_INS;
  const told = [...said.slice(0, TOLD_STAND_INS), ...(more > 0 ? [`and ${more} more such`] : [])];
  const text = told.join('; ');
  return text ? [`${text.charAt(0).toUpperCase()}${text.slice(1)}.`] : [];
}

function isRun(relation: Claim['last'], layout: Layout): boolean {
  const { relations, inputs } = layout.program;
  return relations.includes(relation) || inputs.some((it) => it.relations.includes(relation));
}

async function confirm(
  claim: Claim,
  layout: Layout,
  data: Data,
  database: Database,
): Promise<Confirmed | undefined> {
  const trial = await Trial.of(layout, data, database);
  const damage = await claim.check(trial);
  if (!damage) return undefined;
  const parents = new Map<Scan, Seen>();
  for (const scan of layout.program.relations) {
    if (scan.kind !== 'scan' || !layout.feedOf(scan) || layout.tableOf(scan)) continue;
    const seen = await trial.rowsOf(scan);
    // What a parent gives must pass the parent's own tests too.
    const facts = layout.subjectOf(scan).facts.at(scan);
    const columns = seen.columns.map((column) => ({
      name: column.name,
      type: layout.program.typeOf(column) ?? 'VARCHAR',
      facts: facts.columns.get(column),
    }));
    const table = { label: scan.name, node: undefined, columns, facts };
    if (!isAllowed(new Map([[table, seen.rows.map(({ cells }) => cells)]]))) return undefined;
    if (layout.subjectOf(scan) === layout.subject) parents.set(scan, seen);
  }
  return { damage, parents };
}

function witnessFrom(
  { found: { damage, parents }, candidate }: { found: Confirmed; candidate: Candidate },
  { claim, layout, suspect }: { claim: Claim; layout: Layout; suspect: Suspect },
  extent: Extent,
): Witness {
  const { explanation, result, marked, expected, reordered } = damage;
  const text = `${explanation} ${suspect.report.message}`;
  const important = [...damage.columns.slice(0, DAMAGED_COLUMNS), ...namedIn(text)];
  const tables = [...candidate.data.keys()];
  const isOwn = (table: (typeof tables)[number]) =>
    layout.inputOf(table)?.relations.some((each) => layout.subjectOf(each) === layout.subject);
  const fed = new Map([...parents].map(([{ name }, seen]) => [name, seen]));
  const upstream = tables.filter((it) => !isOwn(it)).map((it) => inputTable(it, candidate, text));
  const whole = layout.program.whole && !extent.note;
  const incremental = suspect.context.branch !== 'full';
  const notes = [
    ...(incremental ? ['This is an incremental run.'] : []),
    ...(extent.note ? [extent.note] : []),
    ...standInNotes(layout),
    ...(layout.program.result().sql.includes(NOW) ? [`The clock was set to ${NOW} UTC.`] : []),
    ...(fed.size > 0
      ? [
          `The rows of ${listed([...fed.keys()])} came from running ${fed.size > 1 ? 'them' : 'it'}.`,
        ]
      : []),
    ...(claim.note ? [claim.note] : []),
  ];
  const against = (name: string, other: Seen) =>
    resultTable(name, other, differenceOf(result, other)?.missing ?? [], important);
  return {
    inputs: [
      ...[...fed].map(([name, it]) =>
        resultTable(
          name,
          it,
          indexesIn(it, () => true),
          important,
        ),
      ),
      ...tables.filter(isOwn).map((table) => inputTable(table, candidate, text)),
    ],
    results: [
      resultTable('result', result, marked, important),
      ...(reordered ? [against('the same rows in reverse order', reordered)] : []),
    ],
    explanation,
    whole,
    ...(notes.length > 0 && { note: notes.join(' ') }),
    ...(whole && expected && { expected: against('expected', expected) }),
    ...(upstream.length > 0 && { upstream }),
    ...(incremental && { incremental }),
  };
}
