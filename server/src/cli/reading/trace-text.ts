import type { ReportColumn, TraceHop, TraceReport } from '../../../../shared/src/report';
import { paintProvenance, reachText } from './fact-text';
import { colour, highlighted, printable } from '../terminal';

/** For each tree. The rest are in the JSON. */
const MAX_LINES = 200;

export function traceText({ upstream, downstream, reach }: TraceReport): string[] {
  // A cause of NULL passes down the chain, and is told once.
  const causes = new Set<string>();
  return [
    colour.bold('Upstream'),
    ...tree(upstream, causes, (hop) => hop.sources),
    '',
    `${colour.bold('Downstream')}  ${reachText(reach)}`,
    ...(reach.models === 0
      ? []
      : tree(downstream, causes, (hop) => [
          ...hop.readers,
          ...hop.shapesRowsOf.map(
            (model) => `${printable(model)}  ${colour.yellow('joins, filters or groups by it')}`,
          ),
        ])),
  ];
}

/** A branch is another hop, or a finished line. */
function tree<Hop extends TraceHop>(
  hops: readonly Hop[],
  causes: Set<string>,
  branchesOf: (hop: Hop) => readonly (ReportColumn | string)[],
): string[] {
  const keyOf = ({ relation, column }: ReportColumn) => JSON.stringify([relation, column]);
  const unshown = new Map(hops.map((hop) => [keyOf(hop), hop]));
  const lines: string[] = [];

  function draw(branch: ReportColumn | string, lead: string, indent: string): void {
    if (lines.length > MAX_LINES) return;
    const add = (text: string) => lines.push(`${colour.dim(lead)}${text}`);
    const hop = typeof branch === 'string' ? undefined : unshown.get(keyOf(branch));
    if (!hop) {
      add(typeof branch === 'string' ? branch : `${nameOf(branch)}  ${colour.dim('as above')}`);
      return;
    }
    unshown.delete(keyOf(hop));
    add(hopText(hop));
    const branches = branchesOf(hop);
    if (hop.nullCause !== undefined && !causes.has(hop.nullCause)) {
      causes.add(hop.nullCause);
      const stem = colour.dim(`${indent}${branches.length > 0 ? '│' : ' '}  `);
      lines.push(`${stem}can be NULL because of ${highlighted(hop.nullCause)}`);
    }
    branches.forEach((each, index) => {
      const last = index === branches.length - 1;
      draw(each, `${indent}${last ? '└─ ' : '├─ '}`, `${indent}${last ? '   ' : '│  '}`);
    });
  }

  if (hops[0]) draw(hops[0], '  ', '  ');
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), '  and more; --format json lists them all']
    : lines;
}

function hopText(hop: TraceHop): string {
  const { kind, provenance, by, traced, path, range } = hop;
  const entry = kind === 'model' || kind === 'snapshot' ? 'not traced' : kind;
  const did = provenance ? paintProvenance(provenance) : colour.dim(entry);
  return [
    nameOf(hop),
    `${did}${by === undefined ? '' : ` by ${highlighted(by)}`}`,
    ...(provenance && !traced ? [colour.yellow('traced in part')] : []),
    ...(path && range ? [colour.dim(`${printable(path)}:${range.start.line}`)] : []),
  ].join('  ');
}

function nameOf({ relation, column }: ReportColumn): string {
  return `${printable(relation)}.${colour.bold(printable(column))}`;
}
