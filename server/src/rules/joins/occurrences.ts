import type { Scope } from '../../facts/facts';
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

const found = new WeakMap<RuleContext, readonly Occurrence[]>();

/** Every operation of the model. What a lateral alias names comes once, where it is defined. */
export function operationsIn(context: RuleContext): readonly Occurrence[] {
  const known = found.get(context);
  if (known) return known;
  const all: Occurrence[] = [];
  for (const relation of context.relations) {
    const add = (root: Expression, into?: Column, call?: Measure): void => {
      const visit = (part: Expression, ancestors: readonly Expression[]): void => {
        if (isLeaf(part)) return;
        all.push({ part, ancestors, relation, into, call });
        const operands = operandsOf(part).filter((operand) => !isLeaf(operand));
        const around = operands.length > 0 ? [...ancestors, part] : ancestors;
        for (const operand of operands) visit(operand, around);
      };
      visit(root, []);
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
  found.set(context, all);
  return all;
}

const scopes = new WeakMap<RuleContext, Map<Relation, Scope>>();

/** For asking about an operator's expressions. A join's see both sides before it pads them. */
export function scopeOf(relation: Relation, context: RuleContext): Scope {
  const { facts } = context;
  const known = scopes.get(context) ?? new Map<Relation, Scope>();
  scopes.set(context, known);
  let scope = known.get(relation);
  if (!scope) {
    const [input = relation, other] = inputsOf(relation);
    const first = facts.at(input);
    const columns = other && new Map([...first.columns, ...facts.at(other).columns]);
    scope = columns ? facts.over({ ...first, columns }) : facts.over(input);
    known.set(relation, scope);
  }
  return scope;
}

/** Whether it decides by itself, or with others by AND, which rows a filter or a join keeps. */
export function isConjunct({ relation, ancestors }: Occurrence): boolean {
  const restricts = relation.kind === 'filter' || relation.kind === 'join';
  return restricts && ancestors.every(({ kind }) => kind === 'and');
}

function isLeaf({ kind }: Expression): boolean {
  return ['column', 'literal', 'alias', 'hole', 'unresolved', 'word'].includes(kind);
}
