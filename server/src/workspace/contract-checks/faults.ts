import type { Node } from '../../project/node';
import { missingColumn } from '../../rules/contracts/missing-column';
import { unknownRef } from '../../rules/contracts/unknown-ref';
import type { Analysis } from '../analysis';
import type { Raised } from '../findings/raised';
import { attempt } from '../findings/rule-failures';
import {
  missingPromisedColumns,
  missingRelatedColumns,
  missingTestedColumns,
} from './named-columns';
import { Publication } from './publication';
import { publishedFaults } from './published';
import { unknownRefs } from './unknown-refs';

/** The contract faults that need no plan, and no model but this one and its parents. */
export function nodeFaults(node: Node, analysis: Analysis): Raised[] {
  if (!node.own) return [];
  return [
    ...(isWanted(unknownRef.name, analysis)
      ? attempt('refs', node, analysis, () => unknownRefs(node, analysis))
      : []),
    ...(analysis.runs(missingColumn.name)
      ? attempt('tested columns', node, analysis, () => missingTestedColumns(node, analysis))
      : []),
  ];
}

/** Those that read other models, exposures, data contracts or other projects. */
export function wholeProjectFaults(node: Node, analysis: Analysis): Raised[] {
  const promises = () => Publication.of(analysis).promises(node.id);
  return [
    ...(node.language === 'python'
      ? attempt('refs', node, analysis, () => unknownRefs(node, analysis))
      : []),
    ...attempt('related columns', node, analysis, () => missingRelatedColumns(node, analysis)),
    ...attempt('promised columns', node, analysis, () =>
      missingPromisedColumns(node, promises(), analysis),
    ),
    ...attempt('published models', node, analysis, () => publishedFaults(node, analysis)),
  ].filter(({ rule }) => isWanted(rule, analysis));
}

/** An analysis that was given its rules runs no others. */
export function isWanted(rule: string, { options }: Analysis): boolean {
  return options.rules?.some(({ name }) => name === rule) ?? true;
}
