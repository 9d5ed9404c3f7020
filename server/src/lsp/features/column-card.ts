import { typeText } from '../../facts/data-types';
import { domainText } from '../../facts/domains';
import { listed, quoted } from '../../facts/evidence';
import type { Domain, Lineage, NullCause, Provenance, ValueSet } from '../../facts/facts';
import { OFFSETS, RANKINGS } from '../../facts/functions';
import { proofOfNeverNull, verdictOf } from '../../facts/nullability';
import { AGGREGATE_FUNCTIONS } from '../../plan/binder/functions';
import type { Analysis } from '../../workspace/analysis';
import { keyOf, type ColumnName } from '../../workspace/lineage/lineage';
import type { ColumnMeaning } from '../../workspace/meaning/column';
import { definitionsOfOutput } from '../../workspace/meaning/definition';
import { code, emphasis, link, phrase, plainText, series, strong } from './markup';
import type { Card, Line, Part } from './markup';
import { because, cited, described } from './wording';

const MAX_SOURCES = 3;
const MAX_CAUSES = 2;
const MAX_MEMBERS = 6;
/** Of a longer chain, only the ends are shown. */
const MAX_HOPS = 4;

/** Leaves room for the column's name after it. */
const MAX_RELATION_LENGTH = 40;

const VERBS: Readonly<Record<Provenance, string>> = {
  constant: 'a constant',
  defaulted: 'defaulted',
  ranked: 'ranked',
  aggregated: 'aggregated',
  computed: 'computed',
  carried: 'carried unchanged',
  from_source: 'read unchanged',
};

export function columnCard(analysis: Analysis, meaning: ColumnMeaning): Card {
  const { name, facts, lineage, description, unique } = meaning;
  const made = lineage ? making(analysis, lineage) : [];
  return [
    [
      strong(name === '' ? 'An expression' : code(name)),
      ...(facts.type ? [' ', code(typeText(facts.type))] : []),
      ...(made.length > 0 ? [' · ', ...made] : []),
    ],
    description ? [...described(description.text), ...credit(analysis, description.from)] : [],
    facts.domain ? typed(analysis, facts.domain) : [],
    nulls(analysis, meaning),
    facts.set ? values(analysis, facts.set) : [],
    unique ? ['Unique', ...because(analysis, unique), '.'] : [],
    repeats(analysis, meaning),
    chain(analysis, meaning),
  ];
}

/** The card in one line. */
export function columnDetail(analysis: Analysis, { facts, lineage }: ColumnMeaning): string {
  const nulls = { never: 'never NULL', maybe: 'can be NULL', unknown: '' };
  return [
    facts.type && typeText(facts.type),
    lineage && plainText(making(analysis, lineage)),
    nulls[verdictOf(facts.nullability)],
  ]
    .filter(Boolean)
    .join(' · ');
}

function typed(analysis: Analysis, domain: Domain): Line {
  const says = `declared on ${quoted(analysis.project.node(domain.site.node)?.label ?? '')}`;
  return [
    'Domain type ',
    code(domainText(domain)),
    ', ',
    cited(analysis, { says, site: domain.site }),
    '.',
  ];
}

/** "aggregated (SUM) from `stg_payments.amount`". */
function making(analysis: Analysis, { provenance, change, sources, complete }: Lineage): Line {
  if (!change && sources.length === 0) return ['its origin is not known'];
  const distinct = [...new Map(sources.map((source) => [keyOf(source), source])).values()];
  const names = distinct.map((source): Line => [columnLink(analysis, source)]);
  if (!complete) names.push(['something that could not be traced']);
  const from = names.length > 0 ? [' from ', ...series(names, MAX_SOURCES)] : [];
  if (!change) return [VERBS[provenance], ...from];
  const symbolic = !/^[a-z]/i.test(change.by);
  const by = cited(analysis, { says: symbolic ? quoted(change.by) : change.by, site: change.site });
  return isDoneBy(provenance, change.by)
    ? [VERBS[provenance], ' (', by, ')', ...from]
    : [VERBS[provenance], ...from, ', then through ', by];
}

/** `round(sum(x))` is aggregated, but not by ROUND. */
function isDoneBy(provenance: Provenance, operation: string): boolean {
  const name = operation.toLowerCase();
  if (provenance === 'aggregated') return AGGREGATE_FUNCTIONS.has(name);
  if (provenance !== 'ranked') return true;
  return RANKINGS.has(name) || OFFSETS.has(name) || name === 'first_value' || name === 'last_value';
}

function nulls(analysis: Analysis, { facts: { nullability }, overruled }: ColumnMeaning): Line {
  const causes = (all: readonly NullCause[]) =>
    series(
      [...new Map(all.map((cause) => [cause.says, [cited(analysis, cause)]])).values()],
      MAX_CAUSES,
    );
  if (nullability.causes.length > 0)
    return [strong('Can be NULL'), ' because of ', ...causes(nullability.causes), '.'];
  const proof = proofOfNeverNull(nullability);
  if (!proof) return ['Whether it can be NULL is not known.'];
  const despite =
    overruled.length > 0
      ? [' The SQL alone allows it, because of ', ...causes(overruled), '.']
      : [];
  return ['Never NULL', ...because(analysis, proof), '.', ...despite];
}

function values(analysis: Analysis, { type, members, proof }: ValueSet): Line {
  if (members.length === 0) return [];
  const shown = members.map((member) => [code(type === 'string' ? `'${member}'` : member)]);
  return [
    members.length === 1 ? 'Its only value is ' : 'One of ',
    ...series(shown, MAX_MEMBERS, ' or '),
    ...because(analysis, proof),
    '.',
  ];
}

function repeats(analysis: Analysis, { repetitions: [first] }: ColumnMeaning): Line {
  if (!first) return [];
  const { site, side, grain, match } = first;
  const stated = grain?.length ? listed(grain) : `row of ${quoted(side)}`;
  return [
    strong('Repeated'),
    ' by ',
    cited(analysis, { says: `the join with ${quoted(match.side)}`, site }),
    ...phrase(`: it is stated once per ${stated}.`),
  ];
}

function chain(analysis: Analysis, { hops, madeUpstream }: ColumnMeaning): Line {
  if (hops.length < 2 && !madeUpstream) return [];
  const links = hops.map((hop) => columnLink(analysis, hop));
  const shown =
    links.length > MAX_HOPS
      ? [...links.slice(0, 1), `${links.length - MAX_HOPS + 1} more`, ...links.slice(2 - MAX_HOPS)]
      : links;
  return [
    'Comes from',
    ...shown.flatMap((hop, index) => [index === 0 ? ' ' : ' ← ', hop]),
    ...(madeUpstream ? [', where it is ', ...making(analysis, madeUpstream)] : []),
    '.',
  ];
}

/** Long names of models differ at their ends, so the middle goes. */
function shortened(relation: string): string {
  if (relation.length <= MAX_RELATION_LENGTH) return relation;
  const kept = MAX_RELATION_LENGTH / 2;
  return `${relation.slice(0, kept - 1)}…${relation.slice(-kept)}`;
}

function credit(analysis: Analysis, from: ColumnName | undefined): Line {
  return from ? [' ', emphasis('(described in ', columnLink(analysis, from), ')')] : [];
}

function columnLink(analysis: Analysis, name: ColumnName): Part {
  const label = code(`${shortened(name.relation)}.${name.column}`);
  return link([label], () => definitionsOfOutput(analysis, name)[0]);
}
