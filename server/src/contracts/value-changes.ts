import { typeText } from '../facts/data-types';
import { listed, quoted } from '../facts/evidence';
import type { Domain } from '../facts/facts';
import { verdictOf } from '../facts/nullability';
import type { Clues, Sides, TracedChange } from './change';
import { viewOf, type Pair } from './column-pair';
import { provenanceChange } from './provenance-changes';
import { Numbering } from './term';
import { typeShift } from './types';

/** What changed of the values of the columns that both sides have. */
export function valueChanges(sides: Sides, renames: ReadonlyMap<string, string>): TracedChange[] {
  const [was, now] = [viewOf(sides.before), viewOf(sides.after)];
  const numbering = new Numbering();
  return sides.before.contract.summary.columns.flatMap(({ name }) => {
    const [before, after] = [was(name), now(renames.get(name.toLowerCase()) ?? name)];
    if (name === '' || !before || !after) return [];
    const [a, b] = [before.definition, after.definition];
    const redefined = !!a && !!b && numbering.of(a) !== numbering.of(b);
    const pair = { name: quoted(after.all.name), before, after, redefined };
    const provenance = provenanceChange(pair, sides);
    const nulls = provenance?.level === 'major' ? undefined : nullabilityChange(pair);
    const sources = [...before.own.lineage.sources, ...after.own.lineage.sources];
    const explained = nulls?.level === 'major' && before.provenance === 'defaulted';
    return [
      explained ? undefined : provenance,
      nulls,
      typeChange(pair),
      domainChange(pair),
      setChange(pair),
    ]
      .filter((change) => change !== undefined)
      .map((change) => ({
        ...change,
        column: after.all.name,
        clues: { now: after.own.site, ...change.clues, sources },
      }));
  });
}

const NULLS = { never: 'never NULL', maybe: 'can be NULL', unknown: 'may be NULL' } as const;

function nullabilityChange({ name, before, after, redefined }: Pair): TracedChange | undefined {
  const [ownWas, ownNow] = [verdictOf(before.own.nullability), verdictOf(after.own.nullability)];
  const [was, now] = [verdictOf(before.all.nullability), verdictOf(after.all.nullability)];
  const change = (level: 'major' | 'none', message: string, clues: Clues, to = now) =>
    ({
      kind: 'nullability_changed',
      level,
      message,
      before: NULLS[was],
      after: NULLS[to],
      clues,
    }) as const;
  const cause = after.own.nullability.causes[0];
  const promise = before.all.nullability.otherwiseNever?.steps[0];
  if (cause && ownWas !== 'maybe' && (was === 'never' || !before.hazy)) {
    const test = now === 'never' ? ' Its YAML still says that it never is.' : '';
    const message = `${name} can now be NULL, because of ${cause.says}.${test}`;
    return change('major', message, { now: cause.site }, 'maybe');
  }
  const declared = ownWas === ownNow;
  if (was === 'never' && now !== 'never' && !after.hazy) {
    // Of a function that we do not know, we cannot say that it gives NULL.
    const unsure = redefined && before.provenance !== 'defaulted' && after.provenance !== 'carried';
    if (unsure && !declared) return undefined;
    const why = promise && !redefined ? ` (before: ${promise.says})` : '';
    const message = `Nothing keeps ${name} from being NULL any more${why}.`;
    return change('major', message, {
      declared,
      was: promise?.site,
      ...(!redefined && { now: undefined }),
    });
  }
  if (was === 'maybe' && now === 'never') {
    const site = after.all.nullability.otherwiseNever?.steps[0]?.site;
    const clues = { declared, now: site, was: before.own.nullability.causes[0]?.site };
    return change('none', `${name} is now never NULL.`, clues);
  }
  return undefined;
}

const SHIFTS = { wider: 'was widened', narrower: 'was narrowed', other: 'changed type' } as const;

function typeChange({ name, before, after }: Pair): TracedChange | undefined {
  const changes = (['own', 'all'] as const).flatMap((view): TracedChange[] => {
    const [was, now] = [before[view].type, after[view].type];
    const shift = was && now ? typeShift(was, now) : 'same';
    if (!was || !now || shift === 'same') return [];
    const [old, present] = [typeText(was), typeText(now)];
    return [
      {
        kind: 'type_changed',
        level: shift === 'wider' ? 'none' : 'major',
        message: `${name} ${SHIFTS[shift]} from ${quoted(old)} to ${quoted(present)}.`,
        before: old,
        after: present,
        clues: { declared: view === 'all', now: after.own.lineage.change?.site ?? after.own.site },
      },
    ];
  });
  return changes.find(({ level }) => level === 'major') ?? changes[0];
}

function domainChange({ name, before, after, redefined }: Pair): TracedChange | undefined {
  const [was, now] = [before.all.domain, after.all.domain];
  // A formula of which no type is known has not been shown to hold anything else.
  if (!was || (!now && (after.hazy || redefined))) return undefined;
  const [old, present] = [domainText(was), now && domainText(now)];
  if (old === present) return undefined;
  const what = present ? `now holds ${quoted(present)}` : 'now has no domain type';
  const own = [before, after].map((view) => view.own.domain && domainText(view.own.domain));
  return {
    kind: 'type_changed',
    level: 'major',
    message: `${name} held ${quoted(old)}, and ${what}.`,
    before: old,
    after: present,
    clues: { declared: own[0] === own[1], was: was.site, ...(!redefined && { now: now?.site }) },
  };
}

function domainText({ names, fields }: Domain): string {
  const fixed = fields.flatMap(({ name, members, column }) =>
    column === undefined && members ? [`${name}: ${members.toSorted().join(' or ')}`] : [],
  );
  return `${names[0] ?? ''}${fixed.length > 0 ? ` (${fixed.sort().join(', ')})` : ''}`;
}

function setChange({ name, before, after }: Pair): TracedChange | undefined {
  const changes = (['own', 'all'] as const).flatMap((view): TracedChange[] => {
    const [was, now] = [before[view].set, after[view].set];
    if (!was || was.type !== now?.type || was.members.length === 0) return [];
    const gained = before.hazy ? [] : now.members.filter((each) => !was.members.includes(each));
    const lost = after.hazy ? [] : was.members.filter((each) => !now.members.includes(each));
    if (gained.length + lost.length === 0 || now.members.length === 0) return [];
    const parts = [
      gained.length > 0 && `can now be ${listed(gained)}`,
      lost.length > 0 && `can no longer be ${listed(lost)}`,
    ];
    const site = now.proof.steps[0]?.site ?? after.own.lineage.change?.site ?? after.own.site;
    return [
      {
        kind: 'values_changed',
        level: gained.length > 0 ? 'minor' : 'none',
        message: `${name} ${parts.filter(Boolean).join(', and ')}.`,
        before: listed(was.members, SHOWN_MEMBERS).replaceAll('`', ''),
        after: listed(now.members, SHOWN_MEMBERS).replaceAll('`', ''),
        gained,
        clues: { declared: view === 'all', now: site },
      },
    ];
  });
  return changes.find(({ level }) => level === 'minor') ?? changes[0];
}

/** As many as fit a table's cell. */
const SHOWN_MEMBERS = 10;
