import { attached } from '../../facts/attached';
import { revisedRelation } from '../../facts/copies';
import { NONE, type Scope } from '../../facts/facts';
import { once } from '../../facts/once';
import type { Column } from '../../plan/expression';
import type { Expression, Measure, Relation } from '../../plan/plan';
import { expressionsOf, expressionsOfCall, inputsOf, operandsOf } from '../../plan/walk';
import type { RuleContext } from '../rule';

/** A part of an expression, with what stands around it. */
export interface Occurrence {
  readonly part: Expression;
  /** Outermost first. */
  readonly ancestors: readonly Expression[];
  readonly relation: Relation;
  /** The select item, grouping item or call that it helps to make. */
  readonly into: Column | undefined;
  readonly call: Measure | undefined;
}

/** Every operation of the model. What a lateral alias names comes once, where it is defined. */
export const operationsIn = attached((context: RuleContext): readonly Occurrence[] => {
  const all: Occurrence[] = [];
  const visit = (occurrence: Occurrence): void => {
    all.push(occurrence);
    const { part, relation, into, call } = occurrence;
    let ancestors: readonly Expression[] | undefined;
    for (const operand of operandsOf(part)) {
      if (isLeaf(operand)) continue;
      ancestors ??= [...occurrence.ancestors, part];
      visit({ part: operand, ancestors, relation, into, call });
    }
  };
  for (const relation of context.relations) {
    const add = (part: Expression, into?: Column, call?: Measure): void => {
      if (!isLeaf(part)) visit({ part, ancestors: NONE, relation, into, call });
    };
    const items =
      relation.kind === 'project'
        ? relation.items
        : relation.kind === 'aggregate'
          ? relation.keys
          : [];
    const calls =
      relation.kind === 'window'
        ? relation.calls
        : relation.kind === 'aggregate'
          ? relation.measures
          : [];
    for (const { expression, column } of items) add(expression, column);
    for (const call of calls)
      for (const each of expressionsOfCall(call)) add(each, call.column, call);
    if (['filter', 'join', 'sort'].includes(relation.kind))
      for (const each of expressionsOf(relation)) add(each);
  }
  return all;
});

/** For asking about an operator's expressions. A join's see both sides before it pads them. */
export function scopeOf(relation: Relation, context: RuleContext): Scope {
  return scopesIn(context)(relation);
}

const scopesIn = attached(({ facts }: RuleContext) =>
  once((relation: Relation): Scope => {
    if (relation.kind !== 'join') return facts.over(inputsOf(relation)[0] ?? relation);
    const { columns } = facts.join(relation);
    return facts.over(revisedRelation(facts.at(relation.left), { columns }));
  }),
);

/** Whether it decides by itself, or with others by AND, which rows a filter or a join keeps. */
export function isConjunct({ relation, ancestors }: Occurrence): boolean {
  const restricts = relation.kind === 'filter' || relation.kind === 'join';
  return restricts && ancestors.every(({ kind }) => kind === 'and');
}

const LEAVES = new Set(['column', 'literal', 'alias', 'hole', 'unresolved', 'word']);

function isLeaf({ kind }: Expression): boolean {
  return LEAVES.has(kind);
}
