import { familyOf } from '../../facts/data-types';
import { NEGATIONS, type Comparison } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { operandsOf, outputOf } from '../../plan/walk';
import { atomOfCall, constant, inForm, relate } from './atoms';
import { rootOf, type Sketch } from './sketch';
import { FREE, NULL, termOf, type Atom, type Row, type Term } from './terms';

type Then = (atom: Atom) => boolean;
type Part<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

const MATCHING = /^(?:i?like|rlike|~\*?|similar to|regexp\w*|starts_?with|ends_?with|contains)$/;

/** Turns "this condition is true" or "this value is NULL" into demands on input cells. */
export class Demands {
  constructor(
    readonly sketch: Sketch,
    /** The expressions at fault, which are taken to give whatever is asked of them. */
    private readonly waived: readonly Expression[],
  ) {}

  holds(term: Term, truth = true): boolean {
    if (term.kind === 'expression') {
      if (this.waived.includes(term.expression)) return true;
      const met = this.condition(term.expression, term.row, truth);
      if (met !== undefined) return met;
    }
    return this.value(term, (atom) =>
      atom.kind === 'call' ? true : relate(atom, '=', constant(truth), this.sketch),
    );
  }

  /** False or NULL. */
  fails(term: Term): boolean {
    return this.either([() => this.holds(term, false), () => this.isNull(term)]);
  }

  hasValue(term: Term): boolean {
    return this.value(term, () => true);
  }

  compare(left: Term, operator: Comparison, right: Term): boolean {
    if (left.kind === 'free' && right.kind === 'constant' && typeof right.value === 'number') {
      const size = right.value + Number(operator === '>');
      if (['=', '>', '>='].includes(operator)) this.sketch.any([() => left.grow?.(size) ?? true]);
    }
    const values = () =>
      this.value(left, (a) => this.value(right, (b) => relate(a, operator, b, this.sketch)));
    if (operator === 'not distinct')
      return this.sketch.any([values, () => this.isNull(left) && this.isNull(right)]);
    if (operator !== 'distinct') return values();
    const onlyNull = (a: Term, b: Term) => () => this.isNull(a) && this.hasValue(b);
    return this.sketch.any([values, onlyNull(left, right), onlyNull(right, left)]);
  }

  isNull(term: Term): boolean {
    switch (term.kind) {
      case 'cell':
        this.sketch.set(term.cell, 'touched', true);
        return this.sketch.pin(term.cell, null);
      case 'constant':
        return term.value === null;
      case 'free':
        return term.nullable;
      case 'filtered':
        return this.either([() => this.fails(term.filter), () => this.isNull(term.value)]);
      case 'optional': {
        const row = term.side.pad();
        return !row || this.isNull(term.of(row));
      }
      case 'expression':
        return this.waived.includes(term.expression) || this.makesNull(term.expression, term.row);
    }
  }

  private either(alternatives: readonly (() => boolean)[]): boolean {
    return this.sketch.any(this.sketch.choices.inOrder(alternatives));
  }

  /** Undefined if it is not a condition by its form. */
  private condition(part: Expression, row: Row, truth: boolean): boolean | undefined {
    const of = (operand: Expression) => termOf(operand, row);
    const all = (demands: (() => boolean)[], each: boolean) =>
      each ? demands.every((demand) => demand()) : this.either(demands);
    switch (part.kind) {
      case 'and':
      case 'or': {
        const demands = part.operands.map((operand) => () => this.holds(of(operand), truth));
        return all(demands, truth === (part.kind === 'and'));
      }
      case 'not':
        return this.holds(of(part.operand), !truth);
      case 'compare': {
        const operator = truth ? part.operator : NEGATIONS[part.operator];
        return this.compare(of(part.left), operator, of(part.right));
      }
      case 'is': {
        const [operand, is] = [of(part.operand), truth !== part.negated];
        if (part.test === 'null') return is ? this.isNull(operand) : this.hasValue(operand);
        const opposite = () => this.holds(operand, part.test !== 'true');
        if (is) return this.holds(operand, part.test === 'true');
        return this.either([opposite, () => this.isNull(operand)]);
      }
      case 'between': {
        const [operand, within] = [of(part.operand), truth !== part.negated];
        const above = () => this.compare(operand, within ? '>=' : '<', of(part.low));
        return all(
          [above, () => this.compare(operand, within ? '<=' : '>', of(part.high))],
          within,
        );
      }
      case 'in': {
        const [operand, among] = [of(part.operand), truth !== part.negated];
        const operator = among ? '=' : '<>';
        return all(
          part.list.map((it) => () => this.compare(operand, operator, of(it))),
          !among,
        );
      }
      case 'subquery':
        return this.subquery(part, row, truth !== part.negated);
      case 'call':
        return MATCHING.test(part.name) ? this.matches(part, row, truth) : undefined;
      default:
        return undefined;
    }
  }

  private subquery({ form, query, operand }: Part<'subquery'>, row: Row, found: boolean) {
    if (form === 'scalar' || form === 'array') return undefined;
    if (!found) return !operand || this.hasValue(termOf(operand, row));
    const inner = row.query(query);
    const operands =
      operand?.kind === 'call' && operand.name === 'row' ? operand.arguments : [operand];
    return outputOf(query).every((column, index) => {
      const own = operands[index];
      return !own || this.compare(termOf(own, row), '=', inner.get(column));
    });
  }

  /** The plainest text that a pattern matches is the pattern without its wildcards. */
  private matches({ name, arguments: [text, pattern] }: Part<'call'>, row: Row, truth: boolean) {
    if (!text) return true;
    return this.value(termOf(text, row), (atom) => {
      if (!truth || pattern?.kind !== 'literal') return true;
      if (atom.kind === 'cell' && rootOf(atom.cell).pin !== undefined) return true;
      const sample = /^i?like$/.test(name)
        ? pattern.value.replaceAll('%', '')
        : (pattern.value.split('|')[0] ?? '')
            .replace(/\\d|\[0-9\]/g, '1')
            .replace(/\(\?i\)|\.\*|[\^$()+*?\\]/g, '');
      return atom.kind === 'constant' || relate(atom, '=', constant(sample), this.sketch);
    });
  }

  /** Gives a term a value, in each way that it can have one, until `then` accepts. */
  private value(term: Term, then: Then): boolean {
    switch (term.kind) {
      case 'cell':
        this.sketch.set(term.cell, 'touched', true);
        return this.sketch.require(term.cell) && then({ ...term, offset: 0 });
      case 'constant':
        return term.value !== null && then(term);
      case 'free':
        return then(term);
      case 'filtered':
        return this.holds(term.filter) && this.value(term.value, then);
      case 'optional': {
        const row = term.side.match();
        return row !== undefined && this.value(term.of(row), then);
      }
      case 'expression':
        if (this.waived.includes(term.expression)) return then({ kind: 'free' });
        return this.computed(term.expression, term.row, then);
    }
  }

  private computed(part: Expression, row: Row, then: Then): boolean {
    switch (part.kind) {
      case 'cast':
        return this.value(termOf(part.operand, row), (atom) => {
          const family = familyOf(part.type);
          if (family === 'date' || family === 'timestamp') inForm(atom, 'date', this.sketch);
          if (family === 'integer' || family === 'decimal' || family === 'float')
            inForm(atom, 'number', this.sketch);
          return then(atom);
        });
      case 'case':
        return this.branch(part, row, (result) => this.value(result, then));
      case 'call':
        if (!MATCHING.test(part.name)) return this.called(part, row, then);
        break;
      case 'word':
        return then(part.varies ? atomOfCall(part.word, [], this.sketch) : constant(part.word));
      case 'hole':
      case 'unresolved':
        return then({ kind: 'free' });
      case 'subquery': {
        if (part.form !== 'scalar' && part.form !== 'array') break;
        const [column] = outputOf(part.query);
        return this.value(column ? row.query(part.query).get(column) : FREE, then);
      }
      default:
    }
    const as = (truth: boolean) => () =>
      this.condition(part, row, truth) !== false && then(constant(truth));
    return this.either([as(true), as(false)]);
  }

  private called({ name, arguments: parts }: Part<'call'>, row: Row, then: Then): boolean {
    const terms = parts.map((part) => termOf(part, row));
    const [first = FREE, second = FREE] = terms;
    if (name === 'nullif') return this.compare(first, '<>', second) && this.value(first, then);
    if (name === 'coalesce') {
      const taking = (term: Term, index: number) => () =>
        terms.slice(0, index).every((each) => this.isNull(each)) && this.value(term, then);
      return this.sketch.any(terms.map(taking));
    }
    const from = (atoms: readonly Atom[]): boolean => {
      const next = terms[atoms.length];
      if (!next) return then(atomOfCall(name, atoms, this.sketch));
      return this.value(next, (atom) => from([...atoms, atom]));
    };
    return from([]);
  }

  private branch({ branches, otherwise }: Part<'case'>, row: Row, then: (it: Term) => boolean) {
    const passing = (count: number) =>
      branches.slice(0, count).every(({ when }) => this.fails(termOf(when, row)));
    const taking = branches.map(
      (branch, index) => () =>
        then(termOf(branch.then, row)) && this.holds(termOf(branch.when, row)) && passing(index),
    );
    const last = () => then(otherwise ? termOf(otherwise, row) : NULL) && passing(branches.length);
    return this.either([...taking, last]);
  }

  private makesNull(part: Expression, row: Row): boolean {
    const terms = operandsOf(part).map((operand) => termOf(operand, row));
    const [first = FREE, second = FREE] = terms;
    const someNull = () => this.either(terms.map((term) => () => this.isNull(term)));
    if (part.kind === 'case') return this.branch(part, row, (result) => this.isNull(result));
    if (part.kind === 'is') return false;
    if (part.kind === 'and' || part.kind === 'or') {
      const leavesOpen = (term: Term) =>
        this.sketch.any([() => this.isNull(term), () => this.holds(term, part.kind === 'and')]);
      return someNull() && terms.every(leavesOpen);
    }
    if (part.kind === 'subquery') return part.form === 'scalar';
    if (part.kind === 'cast' && part.safe)
      return this.either([
        someNull,
        () => this.compare(first, '=', { kind: 'constant', value: 'a' }),
      ]);
    if (part.kind === 'call' && part.name === 'coalesce')
      return terms.every((term) => this.isNull(term));
    if (part.kind === 'call' && part.name === 'nullif')
      return this.either([() => this.compare(first, '=', second), () => this.isNull(first)]);
    return someNull();
  }
}
