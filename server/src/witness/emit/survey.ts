import type { Column } from '../../plan/expression';
import type { Computed, Expression, Measure, Relation, Scan } from '../../plan/plan';
import { columnsIn, expressionsOfCall, outputOf, partsOf } from '../../plan/walk';
import type { Span } from '../../text/span';
import { translate, tupleOf } from './expressions';
import { Inputs } from './inputs';
import { mannerOf, type Manner } from './manners';
import { translateMeasure } from './measures';
import type { ProgramOptions, StandIn, Subject } from './program';
import { routeTo } from './routes';
import { cutOf, excerpt, shapeOf, standInOf, varies } from './stand-ins';
import { labelOf, referenceTo, stepOf, type Step } from './steps';
import { Ballot, poll, WEIGHT } from './votes';

/**
 * Goes back from the wanted columns to the inputs. It finds what is live and what must stand in,
 * and gathers the evidence for types.
 */
export class Survey {
  readonly manner: Manner;
  readonly inputs = new Inputs();
  readonly steps = new Map<Relation, Step>();
  /** Inputs before their readers, and without the replacements. */
  readonly relations: Relation[] = [];
  readonly live = new Map<Column, Ballot>();
  readonly ballots = new Map<Expression, Ballot>();
  /** The column from which each stand-in is read. */
  readonly given = new Map<Expression, Column>();
  /** What a projection passes on beside its own items, to bring stand-ins from their inputs. */
  readonly carried = new Map<Relation, Computed[]>();
  readonly standIns = new Map<string, StandIn>();
  private readonly definitions = new Map<Column, (() => Ballot)[]>();
  private readonly subjects = new Map<Relation, Subject>();

  constructor(
    private readonly subject: Subject,
    private readonly options: ProgramOptions,
  ) {
    this.manner = mannerOf(subject.dialect);
    for (const each of [...(options.feeds?.values() ?? []), subject]) {
      for (const relation of each.plan.relations) this.subjects.set(relation, each);
    }
  }

  enter(relation: Relation, original = relation): void {
    if (this.steps.has(relation)) return;
    const subject = this.subjectOf(original);
    this.subjects.set(relation, subject);
    const feedOf = ({ node }: Scan) => {
      const feed = node === undefined ? undefined : this.options.feeds?.get(node);
      return feed?.plan === subject.plan ? undefined : feed;
    };
    const isCut = this.options.cuts?.includes(relation);
    const step: Step = isCut
      ? { kind: 'input' }
      : stepOf(relation, { text: subject.text, manner: this.manner, feedOf });
    this.steps.set(relation, step);
    this.study(relation, step, subject);
    if (relation === original) this.relations.push(relation);
    for (const variant of this.options.variants ?? []) {
      const replacement = variant.relations?.get(relation);
      if (replacement && !isCut) this.enter(replacement, original);
    }
  }

  need(column: Column): Ballot {
    const known = this.live.get(column);
    if (known) return known;
    const ballot = new Ballot().voteByName(column.name);
    this.live.set(column, ballot);
    for (const define of [...(this.definitions.get(column) ?? [])]) ballot.join(define());
    return ballot;
  }

  /** `over` is the operator whose rows it is evaluated on. */
  value(expression: Expression, over: Relation): Ballot {
    const known = this.ballots.get(expression);
    if (known) return known;
    const ballot = new Ballot();
    this.ballots.set(expression, ballot);
    ballot.join(this.evaluate(expression, over));
    for (const variant of this.options.variants ?? []) {
      const replacement = variant.expressions?.get(expression);
      if (replacement) this.value(replacement, over);
    }
    return ballot;
  }

  /** The caller does not say where it will be evaluated, so that is the first operator that could. */
  extra(expression: Expression, root: Relation): void {
    const read = columnsIn(expression);
    const hasAll = (relation: Relation) =>
      read.every((column) => outputOf(relation).includes(column));
    this.value(expression, (read.length > 0 && this.relations.find(hasAll)) || root);
  }

  private study(relation: Relation, step: Step, subject: Subject): void {
    const compute = (items: readonly Computed[], over: Relation) => {
      for (const { column, expression } of items)
        this.define(column, () => this.value(expression, over));
    };
    const condition = (expression: Expression, over: Relation) =>
      this.value(expression, over).vote('BOOLEAN', WEIGHT.use);
    if ('input' in step) this.enter(step.input);
    switch (step.kind) {
      case 'input': {
        const table = this.inputs.open(relation, subject);
        for (const column of outputOf(relation))
          this.define(column, () => table.read(relation, column, subject));
        if (relation.kind !== 'scan') this.note(cutOf(labelOf(relation, subject), step.why));
        return;
      }
      case 'skip':
        this.noteAt('skipped', relation.span, relation, 'is left out');
        return;
      case 'project':
        compute(step.items, step.input);
        return;
      case 'values':
        for (const row of step.rows) {
          compute(
            step.columns.flatMap((column, index) =>
              row[index] ? { column, expression: row[index] } : [],
            ),
            relation,
          );
        }
        return;
      case 'elements': {
        const list = this.value(step.list, relation).vote('list', WEIGHT.use);
        this.define(step.element, () => list.elements());
        for (const { column } of step.positions)
          this.define(column, () => new Ballot().vote('BIGINT', WEIGHT.value));
        for (const column of step.others) this.define(column, () => this.blank(column, relation));
        return;
      }
      case 'filter':
        condition(step.condition, step.input);
        return;
      case 'join':
        this.enter(step.left);
        this.enter(step.right);
        if (step.condition) condition(step.condition, relation);
        compute(step.merged, relation);
        return;
      case 'aggregate':
        if (relation.kind === 'aggregate' && relation.openKeys)
          this.noteAt('skipped', relation.span, relation, 'has only the keys that are known');
        compute(step.keys, step.input);
        for (const { column } of step.keys) this.need(column);
        for (const call of step.measures)
          this.define(call.column, () => this.measure(call, step.input));
        return;
      case 'window':
        for (const call of step.calls)
          this.define(call.column, () => this.measure(call, step.input));
        return;
      case 'distinct':
        if (!step.on) for (const column of outputOf(step.input)) this.need(column);
        for (const each of step.on?.expressions ?? []) this.value(each, step.input);
        for (const { expression } of step.on?.order ?? []) this.value(expression, step.input);
        return;
      case 'sort':
        for (const { expression } of step.order) this.value(expression, step.input);
        return;
      case 'set':
        for (const [index, arm] of step.arms.entries()) {
          this.enter(arm);
          compute(
            step.items.flatMap(({ column, values }) =>
              values[index] ? { column, expression: values[index] } : [],
            ),
            arm,
          );
        }
        if (!step.all || step.operator !== 'union')
          for (const { column } of step.items) this.need(column);
        return;
      case 'unpivot':
        for (const { column, source } of step.kept) this.define(column, () => this.need(source));
        this.need(step.label).vote('VARCHAR', WEIGHT.value);
        for (const { column, sources } of step.cells)
          for (const source of sources) this.need(column).join(this.need(source));
    }
  }

  private define(column: Column, definition: () => Ballot): void {
    this.definitions.set(column, [...(this.definitions.get(column) ?? []), definition]);
    this.live.get(column)?.join(definition());
  }

  private blank(column: Column, relation: Relation): Ballot {
    const place = excerpt(this.subjectOf(relation).text, relation.span);
    this.note(standInOf('computed', column.name, `of \`${place}\` is NULL`));
    return new Ballot();
  }

  private evaluate(expression: Expression, over: Relation): Ballot {
    if (expression.kind === 'column') return this.need(expression.column);
    if (expression.kind === 'alias') return this.value(expression.operand, over);
    if (expression.kind === 'subquery' && expression.form !== 'quantified')
      return this.subquery(expression, over);
    const translation = translate(expression, this.manner);
    if (!translation) return this.standIn(expression, over);
    const { operands, suggests, differs } = translation;
    if (differs) this.noteAt('computed', expression.span, over, differs);
    const ballots = operands.map((operand) => this.value(operand, over));
    if (suggests)
      ballots[0]?.vote(suggests, suggests === 'VARCHAR' ? WEIGHT.faint : WEIGHT.suggestion);
    return poll(translation, ballots);
  }

  private measure(call: Measure, over: Relation): Ballot {
    for (const expression of [...expressionsOfCall(call), ...(call.limit ? [call.limit] : [])])
      this.value(expression, over);
    if (call.filter) this.value(call.filter, over).vote('BOOLEAN', WEIGHT.use);
    if (call.name === 'grouping' || call.name === 'grouping_id')
      return new Ballot().vote('BIGINT', WEIGHT.value);
    const translation = translateMeasure(call, this.manner);
    if (translation.differs) this.noteAt('computed', call.column.span, over, translation.differs);
    return poll(
      translation,
      translation.operands.map((operand) => this.value(operand, over)),
    );
  }

  private subquery(
    { query, form, operand }: Extract<Expression, { kind: 'subquery' }>,
    over: Relation,
  ): Ballot {
    this.subjects.set(query, this.subjects.get(query) ?? this.subjectOf(over));
    this.enter(query);
    const truth = new Ballot().vote('BOOLEAN', WEIGHT.value);
    if (form === 'exists') return truth;
    const ballots = outputOf(query)
      .slice(0, operand ? tupleOf(operand).length : 1)
      .map((column) => this.need(column));
    if (operand) {
      for (const [index, part] of tupleOf(operand).entries())
        this.value(part, over).join(ballots[index] ?? new Ballot());
      return truth;
    }
    return poll({ takes: ['same'], gives: form === 'array' ? 'list' : 'same' }, ballots);
  }

  private standIn(expression: Expression, over: Relation): Ballot {
    const read = columnsIn(expression);
    const parts = partsOf(expression);
    const [owner] = parts.flatMap((part) =>
      part.kind === 'unresolved' && read.length === 0 ? part.candidates : [],
    );
    const canGive =
      (read.length > 0 || parts.some(varies)) && parts.every(({ kind }) => kind !== 'subquery');
    const route = canGive ? routeTo(owner ?? over, read, this.steps) : undefined;
    const text =
      expression.kind === 'unresolved'
        ? expression.name
        : excerpt(this.subjectOf(over).text, expression.span);
    if (!route) {
      for (const column of read) this.need(column);
      this.note(standInOf('computed', text, 'is replaced by a made-up value'));
      return new Ballot();
    }
    const fresh = (): Column => ({ id: -1, name: text, span: expression.span });
    let column = fresh();
    const key = `${route.columns.map(({ name }) => name.toLowerCase()).join('\0')}\0${shapeOf(expression)}`;
    const ballot = this.inputs
      .open(route.input, this.subjectOf(route.input))
      .standIn(route.input, column, expression, key);
    this.live.set(column, ballot);
    for (const projection of route.through) {
      const item = { column: fresh(), expression: referenceTo(column) };
      this.carried.set(projection, [...(this.carried.get(projection) ?? []), item]);
      ({ column } = item);
      this.live.set(column, ballot);
    }
    this.given.set(expression, column);
    this.note(standInOf('input', text, 'is given as an input'));
    return expression.kind === 'unresolved' ? ballot.voteByName(text) : ballot;
  }

  private subjectOf(relation: Relation): Subject {
    return this.subjects.get(relation) ?? this.subject;
  }

  private noteAt(kind: StandIn['kind'], span: Span, relation: Relation, predicate: string): void {
    this.note(standInOf(kind, excerpt(this.subjectOf(relation).text, span), predicate));
  }

  private note(standIn: StandIn): void {
    this.standIns.set(standIn.says, standIn);
  }
}
