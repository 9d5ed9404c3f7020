import type {
  InventoryColumn,
  InventoryDomain,
  InventoryJudgedFact,
  InventoryModel,
  ReportStep,
} from '../../../shared/src/report';
import { typeText } from '../facts/data-types';
import type { Step } from '../facts/evidence';
import type { Domain, SummaryColumn } from '../facts/facts';
import { keysOfSummary } from '../facts/keys';
import { proofOfNeverNull, verdictOf } from '../facts/nullability';
import type { Node } from '../project/node';
import type { Analysis } from './analysis';
import { descriptionOf } from './lineage/descriptions';
import { judgedFactsOf } from './judged/facts';
import { BlastRadius } from './lineage/reach';
import { relativePath, reportColumn, reportPlace } from './reported';

export interface InventoryOptions {
  /** Share one among the models of a project. */
  readonly radius?: BlastRadius;
  /** False leaves out where each step is written, which takes a slow second reading of YAML. */
  readonly located?: boolean;
}

/** What is known of one model, as `grainline inventory` gives it. */
export function inventoryOf(
  analysis: Analysis,
  node: Node,
  { radius = new BlastRadius(analysis, [node.id]), located = true }: InventoryOptions = {},
): InventoryModel {
  const { project } = analysis;
  const { status, gap, contract, edges } = analysis.digest(node.id);
  const summary = analysis.summary(node.id);
  const description = project.properties(node.id).description?.trim();

  function stepOf({ says, site }: Step): ReportStep {
    const place = located ? analysis.locate(site) : undefined;
    return { message: says, ...(place && reportPlace(analysis, place)) };
  }

  function columnOf({
    name,
    nullability,
    lineage,
    type,
    set,
    domain,
  }: SummaryColumn): InventoryColumn {
    const own = { node: node.id, relation: node.label, column: name };
    const described = descriptionOf(analysis, own);
    const sources = new Map(
      lineage.sources.map((each) => [`${each.relation}\n${each.column}`, reportColumn(each)]),
    );
    const [cause] = nullability.causes;
    const { change } = lineage;
    return {
      name,
      ...(described && { description: described.text }),
      ...(described?.from && { descriptionFrom: reportColumn(described.from) }),
      nullable: verdictOf(nullability),
      ...(cause && { nullCause: cause.says }),
      nullSteps: (proofOfNeverNull(nullability)?.steps ?? nullability.causes).map(stepOf),
      provenance: lineage.provenance,
      ...(change && { change: stepOf({ says: changeText(change.by), site: change.site }) }),
      sources: [...sources.values()],
      traced: lineage.complete,
      ...(type && { type: typeText(type) }),
      ...(domain && { domain: reportDomain(domain) }),
      ...(set && { values: set.members }),
      reach: radius.ofColumn(own),
    };
  }

  const judged = judgedFactsOf(analysis, node).map(
    ({ kind, family, about, answer, probability, place }): InventoryJudgedFact => ({
      ...{ kind, family, about, answer, probability },
      ...(located && place && reportPlace(analysis, place)),
    }),
  );
  return {
    name: node.name,
    label: node.label,
    ...(node.version !== undefined && { version: node.version }),
    kind: node.kind === 'snapshot' ? 'snapshot' : 'model',
    path: relativePath(analysis, node.file),
    ...(description && { description }),
    status,
    ...(gap && { reason: gap.reason }),
    keys: (summary ? keysOfSummary(summary) : []).map(({ columns, ignoresNulls, proof }) => ({
      columns: columns.map(({ name }) => name),
      origin: proof.origin,
      ignoresNulls,
      steps: proof.steps.map(stepOf),
    })),
    sqlKeys: contract?.keys ?? [],
    columnsComplete: summary?.open === false,
    columns: summary?.columns.map(columnOf) ?? [],
    parents: project.parents(node.id).flatMap((id) => project.node(id)?.label ?? []),
    passesOn: summary?.passesOn.map(({ relation }) => relation) ?? [],
    edges: edges.map(({ relation, carried, transformed, dropped, joinedOn, shapesRows }) => ({
      relation,
      carried,
      transformed,
      dropped,
      joinedOn,
      shapesRows,
    })),
    reach: radius.ofModel(node.id),
    ...(judged.length > 0 && { judged }),
  };
}

function reportDomain({
  names: [type = '', ...refines],
  fields,
  altered,
}: Domain): InventoryDomain {
  return {
    type,
    refines,
    fields: fields.map(({ name, members, alias }) => ({
      name,
      perRow: alias !== undefined && members?.length !== 1,
      ...(members && { values: members }),
    })),
    altered,
  };
}

/** An operator's symbol does not read as a word by itself. */
export function changeText(by: string): string {
  return /\p{L}/u.test(by) ? by : `the ${by} operator`;
}
