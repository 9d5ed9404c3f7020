import type { Span } from '../text/span';
import type { Body, Expression, Step } from './syntax';

/** A part of a template whose text depends on values. */
export interface Choice {
  /** `if` is also `{{ a if b }}`; `quoted` is a tag that fills in a string. */
  readonly kind: 'if' | 'for' | 'quoted';
  readonly span: Span;
  /** The names that it depends on, also by way of `set`. */
  readonly names: ReadonlySet<string>;
}

/** Found without running the template, so a branch that was not taken is among them. */
export function choicesIn(template: Body): Choice[] {
  const choices: Choice[] = [];
  const madeFrom = new Map<string, readonly string[]>();
  const reading = (expressions: readonly Expression[]) =>
    new Set(expressions.flatMap(namesIn).flatMap((name) => [name, ...(madeFrom.get(name) ?? [])]));
  const visit = (body: Body, under: readonly string[]): void => {
    for (const [index, statement] of body.entries()) {
      const choose = (kind: Choice['kind'], expressions: readonly Expression[]) => {
        const names = reading(expressions);
        choices.push({ kind, span: statement, names });
        return [...under, ...names];
      };
      if (statement.kind === 'if') {
        const names = choose(
          'if',
          statement.branches.map(({ condition }) => condition),
        );
        for (const branch of statement.branches) visit(branch.body, names);
        visit(statement.otherwise, names);
      } else if (statement.kind === 'for') {
        const { items, condition } = statement;
        const names = choose('for', condition ? [items, condition] : [items]);
        visit(statement.body, names);
        visit(statement.otherwise, names);
      } else if (statement.kind === 'set' && statement.target.kind !== 'unpack') {
        const { name } = statement.target;
        const names = [...(madeFrom.get(name) ?? []), ...under, ...reading([statement.value])];
        madeFrom.set(name, [...new Set(names)]);
      } else if (statement.kind === 'print') {
        const before = body[index - 1];
        if (statement.value.kind === 'conditional') choose('if', [statement.value]);
        else if (before?.kind === 'text' && before.text.endsWith("'"))
          choose('quoted', [statement.value]);
      } else if ('body' in statement) visit(statement.body, under);
    }
  };
  visit(template, []);
  return choices;
}

function namesIn(expression: Expression): string[] {
  return expression.kind === 'name' ? [expression.name] : partsOf(expression).flatMap(namesIn);
}

function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'constant':
    case 'name':
      return [];
    case 'list':
    case 'tuple':
      return expression.items;
    case 'dict':
      return expression.entries.flat();
    case 'not':
    case 'negate':
    case 'plus':
      return [expression.operand];
    case 'concat':
    case 'and':
    case 'or':
      return expression.operands;
    case 'arithmetic':
    case 'compare':
      return [expression.first, ...expression.rest.map(({ operand }) => operand)];
    case 'conditional':
      return [
        ...expression.arms.flatMap(({ condition, value }) => [condition, value]),
        ...(expression.otherwise ? [expression.otherwise] : []),
      ];
    case 'chain':
      return [expression.head, ...expression.steps.flatMap(partsOfStep)];
  }
}

function partsOfStep(step: Step): readonly Expression[] {
  if (step.kind === 'item') return [step.key];
  if (step.kind === 'slice') return step.bounds.filter((bound) => bound !== undefined);
  return 'args' in step ? step.args.map(({ value }) => value) : [];
}
