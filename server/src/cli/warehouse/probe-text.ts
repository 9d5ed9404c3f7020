import { counted, withThousands } from '../../../../shared/src/counted';
import { isCounted } from '../../store/observations';
import type { Reason, Scan } from '../../warehouse/probe/candidates';
import type { Probed } from '../../warehouse/probe/count';
import { namesOf } from '../../warehouse/probe/key';
import type { Finding } from '../../workspace/findings/findings';
import { flawOf } from '../../workspace/observed/observed';
import { table } from '../table';
import { colour, highlighted, printable } from '../terminal';

/** What the counts of one run did to the findings. */
export interface Consequences {
  readonly broken: readonly Finding[];
  readonly raised: readonly Finding[];
  readonly cleared: readonly Finding[];
}

const NOTHING =
  'There is no key to count: SQL and tests settle those that matter. --declared counts the tested ones, and --key any other.';

const REASON_TEXT: Readonly<Record<Reason, string>> = {
  asked: 'asked for',
  fan_out: 'behind a fan-out',
  join: 'a join relies on it',
  counted_before: 'counted before',
  declared: 'declared',
  judged: 'the judged grain',
  grouping: 'grouped by on the way',
  likely_grain: 'the likely grain',
  name: 'named as an id',
};

export function planText(scans: readonly Scan[]): string[] {
  if (scans.length === 0) return [NOTHING];
  const rows = scans.flatMap(({ node, keys, reach }) =>
    keys.map((key, index) =>
      [
        ...(index === 0 ? [node.label, String(reach)] : ['', '']),
        namesOf(key).join(', '),
        REASON_TEXT[key.because],
      ].map(printable),
    ),
  );
  return [...table([['Relation', 'Reach', 'Key', 'Why'].map(colour.dim), ...rows], ''), ''];
}

export function probeText(
  probed: readonly Probed[],
  { broken, raised, cleared }: Consequences,
  cancelled: boolean,
): string[] {
  if (probed.length === 0) return [cancelled ? 'Cancelled. Nothing was counted.' : NOTHING];
  const rows = probed.map((each, index) => {
    const { model, columns, result } = each.observation;
    const label = probed[index - 1]?.node === each.node ? '' : model;
    return [
      printable(label),
      printable(columns.join(', ')),
      PAINT[result](result),
      printable(detailOf(each)),
    ];
  });
  const settled = probed.filter(({ observation }) => isCounted(observation)).length;
  const target = printable(probed[0]?.observation.target ?? '');
  return [
    ...table([['Relation', 'Key', 'Result', ''].map(colour.dim), ...rows], ''),
    ...section('Keys that stopped holding', broken),
    ...section('New findings', raised),
    ...section('Findings that the counts cleared', cleared),
    '',
    `${cancelled ? 'Cancelled. ' : ''}Settled ${settled} of ${counted(probed.length, 'key')} on ${target}.` +
      (settled > 0 ? ' Commit .grainline/ to share the counts.' : ''),
  ];
}

const PAINT = {
  unique: colour.green,
  has_nulls: colour.yellow,
  has_duplicates: colour.red,
  unknown: colour.dim,
};

function detailOf({ observation, note }: Probed): string {
  if (!isCounted(observation)) return note ?? '';
  const { result, counts } = observation;
  const nulls = counts.rows - counts.nonNull;
  return [
    counted(counts.rows, 'row'),
    result === 'has_duplicates' &&
      `${flawOf(observation)} (up to ${counted(counts.mostCopies, 'row')} a key)`,
    nulls > 0 && `${withThousands(nulls)} with NULL`,
    note,
  ]
    .filter(Boolean)
    .join(', ');
}

/** `grainline check` has the rest. */
const MAX_LISTED = 10;

function section(title: string, findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  const rows = findings
    .slice(0, MAX_LISTED)
    .map(({ node, rule, message }) => [
      printable(node.label),
      colour.dim(rule),
      highlighted(message),
    ]);
  const more = findings.length - rows.length;
  return ['', colour.bold(title), ...table(rows), ...(more > 0 ? [`  and ${more} more`] : [])];
}
