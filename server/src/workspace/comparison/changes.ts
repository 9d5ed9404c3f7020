import { grouped } from '../../../../shared/src/grouped';
import { byLevel } from '../../contracts/changes';
import { listed, quoted } from '../../facts/evidence';
import type { Node } from '../../project/node';
import { contractChanged } from '../../rules/contracts/contract-changed';
import type { Cause, Comparison, Consumer, ModelChange } from './comparison';
import type { Raised } from '../findings/raised';

export interface ChangeFinding {
  /** The model whose contract changed. The finding may stand in a macro's or a YAML file. */
  readonly node: Node;
  readonly raised: Raised;
}

/**
 * A `contract_changed` finding on the line that caused each change. What follows from it in other
 * models is told in that finding, so no file is marked that nobody touched.
 */
export function changeFindings(
  comparison: Comparison,
  changes: readonly ModelChange[] = comparison.all().changes,
): ChangeFinding[] {
  const groups = grouped(changes, (change) => {
    const { cause, kind, node, column } = change.follows ?? change;
    const inOwnFile = cause.kind === 'model' && cause.label === node.label;
    return JSON.stringify([cause, kind, inOwnFile ? column : null]);
  });
  return [...groups.values()].flatMap((group) => {
    const [first, ...others] = group.toSorted((a, b) => Number(!!a.follows) - Number(!!b.follows));
    const at = first?.cause.place;
    if (!first || !at) return [];
    const { node, cause, kind, column, before, after, consumers } = first;
    const subject = at.file === node.file ? '' : `In ${quoted(node.label)}: `;
    const further = [...new Set(others.map((each) => each.node.label))].filter(
      (label) => label !== node.label,
    );
    const here = others.filter((each) => each.node === node).map(({ message }) => message);
    const also = further.length > 0 ? [`It also changes ${listed(further)}.`] : [];
    const raised: Raised = {
      rule: contractChanged.name,
      severity: group.toSorted(byLevel)[0]?.level === 'major' ? 'warning' : 'info',
      at,
      message: [
        subject + first.message,
        ...here.slice(0, MAX_TOLD),
        consumersText(consumers, column),
        ...also,
      ].join(' '),
      about: [kind, ...(column === undefined ? [] : [column]), ...(subject ? [cause.label] : [])],
      related: [
        ...consumers.flatMap(({ name, place, aggregates }) =>
          place
            ? [
                {
                  at: place,
                  message: `${quoted(name)} ${aggregates ? 'aggregates over it' : 'reads it'}`,
                },
              ]
            : [],
        ),
        ...others.slice(0, MAX_RELATED).flatMap((other) => {
          const place = comparison.present.placeOf(other.node.id);
          return place
            ? [{ at: place, message: `In ${quoted(other.node.label)}: ${other.message}` }]
            : [];
        }),
      ],
      evidence: JSON.stringify([kind, before, after]),
    };
    return [{ node, raised }];
  });
}

/** A change that rests on judgments is shown, but fails nothing until its family has earned the gate. */
export function mayGate({ judged }: ModelChange): boolean {
  return judged?.earned ?? true;
}

/** The changes that go back to one cause. */
export interface ChangeGroup {
  readonly cause: Cause;
  readonly changes: readonly ModelChange[];
}

/** Majors first, among the groups and within each. The edited model leads those that it reaches. */
export function groupedByCause(changes: readonly ModelChange[]): ChangeGroup[] {
  const reached = ({ node, cause }: ModelChange) => Number(node.label !== cause.label);
  const sorted = changes.toSorted((a, b) => byLevel(a, b) || reached(a) - reached(b));
  const groups = grouped(sorted, ({ cause }) => `${cause.kind} ${cause.label}`);
  return [...groups.values()].map((group) => ({ cause: group[0].cause, changes: group }));
}

/** A hover has room for a few sentences, and a list of links for a screenful. */
const MAX_TOLD = 2;
const MAX_RELATED = 20;

function consumersText(consumers: readonly Consumer[], column: string | undefined): string {
  if (consumers.length === 0)
    return `Nothing in this project reads ${column === undefined ? 'it' : 'the column'}.`;
  const aggregating = consumers.filter(({ aggregates }) => aggregates).map(({ name }) => name);
  const read = `It is read by ${listed(consumers.map(({ name }) => name))}`;
  if (aggregating.length === 0) return `${read}.`;
  const verb = `aggregate${aggregating.length === 1 ? 's' : ''} over it`;
  return aggregating.length === consumers.length
    ? `${read}, which ${verb}.`
    : `${read}; ${listed(aggregating)} ${verb}.`;
}
