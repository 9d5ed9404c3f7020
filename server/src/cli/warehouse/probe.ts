import { Option, type Command } from 'commander';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { keyStoppedHolding } from '../../rules/grain/key-stopped-holding';
import { scansFor, scansOf, type Scan } from '../../warehouse/probe/candidates';
import { countKeys, loadCounts, queriesOf, type Probed } from '../../warehouse/probe/count';
import { namesOf, parseKey } from '../../warehouse/probe/key';
import { Findings, type Finding } from '../../workspace/findings/findings';
import { reading } from '../command';
import { repeatable, wholeNumber } from '../flag-values';
import { faultText, openFromFlags, warnOfBrokenFiles, type Opened } from '../open';
import { planText, probeText, type Consequences } from './probe-text';
import { print, printJson, warn } from '../terminal';
import {
  ask,
  dryRunNote,
  exitOfResults,
  querying,
  withProgress,
  type WarehouseFlags,
} from './warehouse';

interface ProbeFlags extends WarehouseFlags {
  readonly key?: readonly string[];
  readonly limit: number;
  readonly declared?: boolean;
}

/** Each is a full scan of some columns, which a warehouse may bill. */
const DEFAULT_LIMIT = 25;

export function registerProbe(program: Command): void {
  const key = new Option(
    '--key <model:columns>',
    'count this key, such as items:order_id,line_no (repeatable)',
  )
    .argParser(repeatable)
    .conflicts(['select', 'declared', 'limit']);
  const command = reading(
    program,
    'probe',
    'count, in your warehouse, the keys that SQL cannot settle',
  )
    .addOption(key)
    .option('--limit <relations>', 'the most relations to scan', wholeNumber(), DEFAULT_LIMIT)
    .option('--declared', 'also scan the relations whose keys are all declared');
  querying(command).action(runProbe);
}

async function runProbe(dir: string | undefined, flags: ProbeFlags): Promise<void> {
  const opened = openFromFlags(dir, flags);
  const { analysis } = opened;
  const findings = new Findings(analysis);
  warnOfBrokenFiles(analysis);
  for (const fault of analysis.observations.faults()) warn(faultText(analysis, fault));

  const all = flags.load ? [] : plan(opened, findings, flags);
  const scans = flags.key ? all : all.slice(0, flags.limit);
  const left = all.length - scans.length;
  if (left > 0) warn(`--limit ${flags.limit} leaves out ${counted(left, 'relation')}.`);
  if (flags.emit) {
    await ask(analysis, queriesOf(analysis, scans), flags, { alike: true });
    return;
  }
  if (flags.dryRun) {
    const note = dryRunNote(analysis.project, queriesOf(analysis, scans));
    if (flags.format === 'json')
      printJson({ schemaVersion: SCHEMA_VERSION, dryRun: true, scans: scans.map(scanJson), left });
    else print([...planText(scans), note]);
    return;
  }

  const before = findingsOf(opened, findings);
  const run = flags.load
    ? { probed: loadCounts(analysis, flags.load), results: undefined }
    : await withProgress(flags, (options) => countKeys(analysis, scans, options));
  const consequences = consequencesOf(run.probed, before, findingsOf(opened, findings));
  const cancelled = run.results?.cancelled ?? false;
  if (flags.format === 'json')
    printJson({ ...reportOf(run.probed, consequences), cancelled, left });
  else print(probeText(run.probed, consequences, cancelled));
  if (run.results) process.exitCode = exitOfResults(run.results);
}

function plan({ analysis, nodes }: Opened, findings: Findings, flags: ProbeFlags): Scan[] {
  if (!flags.key) return scansFor(findings, nodes, flags);
  const asked = flags.key.map((text) => ({
    ...parseKey(analysis, text),
    because: 'asked' as const,
  }));
  return scansOf(analysis, asked);
}

function findingsOf({ analysis, nodes }: Opened, findings: Findings): Finding[] {
  const broken = analysis.project
    .nodes()
    .flatMap(({ id }) => (analysis.observations.of(id).length > 0 ? findings.late(id) : []))
    .filter(({ rule }) => rule === keyStoppedHolding.name);
  return [...nodes.flatMap(({ id }) => findings.of(id)), ...broken].filter(
    (each) => !each.suppressedBy,
  );
}

function consequencesOf(
  probed: readonly Probed[],
  before: Finding[],
  after: Finding[],
): Consequences {
  const isBroken = ({ rule }: Finding) => rule === keyStoppedHolding.name;
  const only = (some: Finding[], others: Finding[]) => {
    const ids = new Set(others.map(({ id }) => id));
    return some.filter(({ id }) => !ids.has(id));
  };
  return {
    broken: after.filter(
      (each) => isBroken(each) && probed.some(({ node }) => node.id === each.node.id),
    ),
    raised: only(after, before).filter((each) => !isBroken(each)),
    cleared: only(before, after),
  };
}

function scanJson({ node, keys, reach }: Scan) {
  return {
    model: node.label,
    reach,
    keys: keys.map((key) => ({ columns: namesOf(key), because: key.because })),
  };
}

function reportOf(probed: readonly Probed[], { broken, raised, cleared }: Consequences) {
  const brief = ({ id, rule, severity, node, message }: Finding) => ({
    id,
    rule,
    severity,
    model: node.label,
    message,
  });
  return {
    schemaVersion: SCHEMA_VERSION,
    observations: probed.map(
      ({ observation: { model, columns, result, counts, reason, target, at }, note }) => ({
        ...{ model, columns, result, ...counts, reason, message: note, target, at },
      }),
    ),
    stoppedHolding: broken.map(brief),
    raised: raised.map(brief),
    cleared: cleared.map(brief),
  };
}
