import { counted } from '../../../../shared/src/counted';
import { sameData } from '../../project/data';
import type { Fault, NodeId } from '../../project/node';
import type { Project } from '../../project/project';
import { createAppender } from '../../store/appender';
import {
  indexObservations,
  isCounted,
  keyIdentity,
  observationSchema,
  observationsFolder,
  stampedObservation,
  type Counted,
  type NewObservation,
  type Observation,
} from '../../store/observations';
import type { FileHost } from '../files/disk-host';
import { withAncestors } from '../graph';
import { shortHash } from '../short-hash';
import { logsIn, placedFaults } from '../files/stored-log';

/** The counts under `.grainline/`, as an input of the steps that read them. */
export class Observations {
  /** Every record of a node, the latest first, lapsed and `unknown` ones too. */
  readonly of: (id: NodeId) => readonly Observation[];
  /** At most one for each key: see docs/store.md. */
  readonly inForce: (id: NodeId) => readonly Counted[];
  /** A hash of the SQL that a node's rows come from. A count lapses while it differs. */
  readonly definitionOf: (id: NodeId) => string;
  private readonly index: (key: undefined) => ReadonlyMap<NodeId, readonly Observation[]>;
  private readonly exist: (key: undefined) => boolean;
  private readonly logs;
  private readonly append: (records: readonly object[]) => string;

  constructor(
    project: Project,
    private readonly host: FileHost,
  ) {
    const folder = observationsFolder(project.root);
    this.logs = logsIn(folder, observationSchema, host);
    this.append = createAppender(folder);
    this.index = host.memo(() => indexObservations(this.logs()));
    this.exist = host.memo(() => this.index(undefined).size > 0);
    const recorded = host.memo((id: NodeId) => this.index(undefined).get(id) ?? NONE, {
      equal: sameData,
    });
    const standing = host.memo(
      (id: NodeId) => {
        const counts = recorded(id).filter(isCounted);
        return inForceAmong(counts.filter((each) => each.definition === this.definitionOf(id)));
      },
      { equal: sameData },
    );
    // Most projects have none, and should not pay for a step on each node.
    this.of = (id) => (this.any() ? recorded(id) : NONE);
    this.inForce = (id) => (this.any() ? standing(id) : NONE);
    const own = host.memo((id: NodeId) => shortHash(`${id}\n${textOf(id, project, host)}`));
    this.definitionOf = host.memo((id: NodeId) => {
      return shortHash([...withAncestors(project, [id])].map(own).sort().join());
    });
  }

  any(): boolean {
    return this.exist(undefined);
  }

  all(): Observation[] {
    return [...this.index(undefined).values()].flat();
  }

  record(observations: readonly NewObservation[]): Observation[] {
    const records = observations.map(stampedObservation);
    if (records.length > 0) this.host.fileChanged(this.append(records));
    return records;
  }

  faults(): Fault[] {
    const faults = this.logs().flatMap((log) => log.faults);
    return placedFaults(faults, this.host);
  }
}

/** "1,204 rows on dev, 2027-01-14 09:30 UTC". */
export function countedWhen({ counts: { rows }, target, at }: Counted): string {
  const time = new Date(at).toISOString().slice(0, 16).replace('T', ' ');
  return `${counted(rows, 'row')} on ${target}, ${time} UTC`;
}

/** "3 duplicates" or "2 NULLs". */
export function flawOf({ counts: { rows, nonNull, distinct } }: Counted): string {
  return distinct < nonNull
    ? counted(nonNull - distinct, 'duplicate')
    : counted(rows - nonNull, 'NULL');
}

const NONE: readonly never[] = [];
const WORST_FIRST = ['has_duplicates', 'has_nulls', 'unique'];

/** A clean sample on one target does not undo the duplicates that were counted on another. */
function inForceAmong(latestFirst: readonly Counted[]): Counted[] {
  const firstBy = (records: readonly Counted[], identity: (record: Counted) => string) => {
    const first = new Map<string, Counted>();
    for (const each of records) if (!first.has(identity(each))) first.set(identity(each), each);
    return [...first.values()];
  };
  const rank = ({ result }: Counted) => WORST_FIRST.indexOf(result);
  const latest = firstBy(latestFirst, ({ columns, target }) => keyIdentity(columns) + target);
  return firstBy(
    latest.sort((a, b) => rank(a) - rank(b)),
    ({ columns }) => keyIdentity(columns),
  );
}

/** Strings, which are kept; comments; words; and any other mark. */
const TOKEN = /'[^'\n]*'|"[^"\n]*"|--[^\n{]*|\/\*[^{]*?\*\/|\{#[^]*?#\}|\w+|\S/g;

/** The template, not the rendered SQL, which differs by target and by the day. */
function textOf(id: NodeId, project: Project, host: FileHost): string {
  const node = project.node(id);
  if (!node || node.kind === 'source') return '';
  if (node.language === 'csv' || node.language === 'python')
    return (host.saved(node.file)?.text ?? '').replaceAll('\r\n', '\n');
  return ((project.text(id) ?? '').match(TOKEN) ?? [])
    .filter((token) => !/^(?:--|\/\*|\{#)/.test(token))
    .map((token) => (/^\w/.test(token) ? token.toLowerCase() : token))
    .join(' ');
}
