import { counted, withThousands } from '../../../../shared/src/counted';
import { listed } from '../../facts/evidence';
import type { Node } from '../../project/node';
import { relativePath } from '../../project/paths';
import { missingColumn } from '../../rules/contracts/missing-column';
import { publishedWithoutContract } from '../../rules/contracts/published-without-contract';
import { selectStarPastStaging } from '../../rules/contracts/select-star-past-staging';
import {
  isKeyConstraint,
  KEYS_AS_METADATA,
  unenforcedConstraint,
} from '../../rules/contracts/unenforced-constraint';
import { unknownRef } from '../../rules/contracts/unknown-ref';
import { unversionedBreakingChange } from '../../rules/contracts/unversioned-breaking-change';
import type { Analysis } from '../analysis';
import type { CheckClass } from '../findings/check-class';
import { hasSql } from '../model';
import { Publication } from './publication';

type Outcome = Omit<CheckClass, 'name'>;

/** Which contract checks could be made on these nodes, so that silence is not taken for a pass. */
export function contractClasses(
  nodes: readonly Node[],
  analysis: Analysis,
  hasBaseline: boolean,
): CheckClass[] {
  const publication = Publication.of(analysis);
  const models = nodes.filter(({ kind }) => kind === 'model');
  const published = models.filter((node) => publication.outlets(node).length > 0);
  const promised = models.filter(
    ({ id }) =>
      publication.isPublic(id) || publication.isEnforced(id) || publication.promises(id).length > 0,
  );
  const ofPublished =
    published.length > 0
      ? checked(counted(published.length, 'published model'))
      : notApplicable('no model is public, or read by an exposure or another project');
  const outcomes: [string, Outcome][] = [
    [unknownRef.name, refs(analysis)],
    [missingColumn.name, columns(nodes.filter(hasSql), analysis)],
    [unversionedBreakingChange.name, breaks(promised.length, hasBaseline)],
    [publishedWithoutContract.name, ofPublished],
    [unenforcedConstraint.name, constraints(models, analysis)],
    [selectStarPastStaging.name, ofPublished],
    ['data_contracts', dataContracts(analysis)],
  ];
  return outcomes.map(([name, outcome]) => {
    const { severity, select } = analysis.project.settings().rules[name] ?? {};
    const isOff = severity === 'off' && select === undefined;
    return { name, ...(isOff ? notApplicable('it is turned off in grainline.yml') : outcome) };
  });
}

function refs({ project, options }: Analysis): Outcome {
  if (options.manifest !== undefined) return notApplicable('dbt resolved the refs of the manifest');
  const absent = project.absentPackages();
  return absent.length === 0
    ? checked('every package that could hold a model or source is present')
    : notRun(`a missing model may be in ${listed(absent)}; \`dbt deps\` installs packages`);
}

function columns(nodes: readonly Node[], analysis: Analysis): Outcome {
  const complete = nodes.filter(({ id }) => analysis.digest(id).summary?.open === false).length;
  return complete > 0
    ? checked(`${withThousands(complete)} of ${counted(nodes.length, 'column list')} complete`)
    : notRun("no model's columns are all known");
}

function breaks(promised: number, hasBaseline: boolean): Outcome {
  const models = counted(promised, 'public or contracted model');
  if (hasBaseline) return checked(`${models}, against the baseline`);
  return promised === 0
    ? notApplicable('no model is public or contracted')
    : notRun(`${models}, but no baseline; give \`--baseline REF\``);
}

function constraints(models: readonly Node[], { project }: Analysis): Outcome {
  const keys = models.flatMap(({ id }) =>
    project.properties(id).assertions.filter(isKeyConstraint),
  );
  const { name } = project.engine().dialect;
  if (keys.length === 0) return notApplicable('no model has a key constraint');
  if (name === 'generic') return notRun('the warehouse is not known; see `--dialect`');
  return KEYS_AS_METADATA[name] === undefined
    ? notApplicable(`${name} enforces keys`)
    : checked(counted(keys.length, 'key constraint'));
}

function dataContracts(analysis: Analysis): Outcome {
  const { files, faults, tables } = Publication.of(analysis).dataContracts();
  const [fault] = faults;
  if (fault) return notRun(`${relativePath(analysis.project.root, fault.file)} cannot be read`);
  if (files.length === 0) return notApplicable('there is no datacontract.yaml or *.odcs.yaml');
  const contracts = counted(files.length, 'data contract');
  return tables.size > 0
    ? checked(`${counted(tables.size, 'model')} named by ${contracts}`)
    : notApplicable(`no model is named by the ${contracts} found`);
}

const checked = (reason: string): Outcome => ({ status: 'checked', reason });
const notApplicable = (reason: string): Outcome => ({ status: 'not_applicable', reason });
const notRun = (reason: string): Outcome => ({ status: 'not_run', reason });
