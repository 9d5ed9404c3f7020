import { changesBetween } from '../contracts/changes';
import { listed } from '../facts/evidence';
import { keysOfSummary } from '../facts/keys';
import type { Node } from '../project/node';
import { contractChanged } from '../rules/contracts/contract-changed';
import { tokenize } from '../sql/tokenize';
import type { Place } from '../text/span';
import type { Analysis } from './analysis';
import type { Raised } from './raised';

/** How a node's contract differs from the baseline's. One that is unread on either side has not. */
export function contractChanges(node: Node, present: Analysis, baseline: Analysis): Raised[] {
  const [before, after] = [baseline.digest(node.id).contract, present.digest(node.id).contract];
  const changes = before && after ? changesBetween(before, after) : [];
  if (changes.length === 0) return [];
  const consumers = consumersOf(node, present);
  const at = causeOf(node, present, baseline);
  return changes.map(({ kind, level, message }) => ({
    rule: contractChanged.name,
    severity: level === 'major' ? 'warning' : 'info',
    at,
    message: `${message} ${consumersText(consumers)}`,
    about: [kind],
    related: consumers.flatMap(({ name, place, aggregates }) =>
      place
        ? [{ at: place, message: `\`${name}\` ${aggregates ? 'aggregates over it' : 'reads it'}` }]
        : [],
    ),
    evidence: JSON.stringify([before, after]),
  }));
}

interface Consumer {
  readonly name: string;
  readonly place: Place | undefined;
  readonly aggregates: boolean;
}

function consumersOf({ id }: Node, analysis: Analysis): Consumer[] {
  const { project, graph } = analysis;
  const models = graph.children(id).flatMap((child) => {
    const node = project.node(child);
    if (!node) return [];
    const edge = analysis.digest(child).edges.find((each) => each.node === id);
    const calls = node.language === 'sql' ? project.render(child).branches?.[0].calls : undefined;
    const span = calls?.find((call) => call.kind === 'reference' && call.node === id)?.span;
    const place = span
      ? { file: node.file, start: span.start, end: span.end }
      : analysis.placeOf(child);
    return [{ name: node.label, place, aggregates: (edge?.aggregated.length ?? 0) > 0 }];
  });
  const exposures = project.exposures().filter(({ dependsOn }) => dependsOn.includes(id));
  return [
    ...models,
    ...exposures.map(({ name, at }) => ({ name, place: project.locate(at), aggregates: false })),
  ];
}

function consumersText(consumers: readonly Consumer[]): string {
  if (consumers.length === 0) return 'Nothing in this project reads it.';
  const aggregating = consumers.filter(({ aggregates }) => aggregates).map(({ name }) => name);
  const read = `It is read by ${listed(consumers.map(({ name }) => name))}`;
  if (aggregating.length === 0) return `${read}.`;
  const verb = `aggregate${aggregating.length === 1 ? 's' : ''} over it`;
  return aggregating.length === consumers.length
    ? `${read}, which ${verb}.`
    : `${read}; ${listed(aggregating)} ${verb}.`;
}

/** The step behind the new grain that the old one lacked; else the first line whose SQL differs. */
function causeOf(node: Node, present: Analysis, baseline: Analysis): Place {
  const stepsIn = (analysis: Analysis) => {
    const own = analysis.model(node.id)?.own;
    return (own ? keysOfSummary(own) : []).flatMap(({ proof }) => proof.steps);
  };
  const old = new Set(stepsIn(baseline).map(({ says }) => says));
  const step = stepsIn(present).find(({ says, site }) => site.node === node.id && !old.has(says));
  const place = step && present.locate(step.site);
  if (place?.file === node.file) return place;

  const [before, after] = [baseline, present].map(
    ({ project }) => project.render(node.id).branches?.[0],
  );
  const [was, now] = [before, after].map((branch) =>
    tokenize(branch?.text ?? '', present.project.engine().dialect),
  );
  const differing =
    now?.find(
      ({ key, text }, index) => (key || text) !== (was?.[index]?.key || was?.[index]?.text),
    ) ?? now?.at(-1);
  const lines = present.lines(node.file);
  const line = lines.lineAt(differing && after ? after.map.toSource(differing).start : 0);
  const { start, end } = lines.span(line);
  return { file: node.file, start: start + Math.max(0, lines.line(line).search(/\S/)), end };
}
