import type { Column } from '../plan/expression';
import type { Expression, Measure, Relation, WindowCall } from '../plan/plan';
import { withoutAlias } from '../plan/walk';
import type { Dialect } from '../sql/dialects';
import { revisedRelation } from './copies';
import { typeOf, typeOfCall } from './data-types';
import { dependency } from './dependencies';
import { withoutRow } from './domains';
import { domainOf, domainOfCall, respellings } from './domains/expressions';
import { derived, EVIDENT, quoted, supporting, type Proof, type Site } from './evidence';
import { nullabilityOf, nullabilityOfCall } from './expression-nulls';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Guard,
  type Inference,
  type RelationFacts,
  type Scope,
  type Value,
} from './facts';
import { flagGuards } from './flags';
import { PICKS } from './functions';
import { inputsTo, recoverableFrom, type Inputs } from './inputs';
import { proofOfNeverNull, UNKNOWN_NULLS } from './nullability';
import { lineageOf, lineageOfCall, UNTRACED } from './provenance';
import { repetitionsOf } from './repetition';
import { signatureOf, signatureText } from './signature';
import { isSettledAggregate } from './subqueries';
import { NO_TRAITS, traitsOf, traitsOfCall } from './traits';
import { unionOfSets, valueSetOf } from './value-sets';

/** Gives each expression over a relation a value, and notes what that value depends on. */
export class RowScope implements Scope {
  readonly dialect: Dialect;
  private readonly known = new Map<Expression, ColumnFacts>();
  private readonly added: Dependency[] = [];
  private readonly guards: Guard[] = [];
  private named: ReadonlyMap<string, Value>;
  private latest: RelationFacts;

  constructor(
    private readonly inference: Inference,
    readonly input: RelationFacts,
    public site: Site,
  ) {
    this.dialect = inference.dialect;
    this.named = input.named;
    this.latest = input;
  }

  /** The input's facts, with all that was learnt of the expressions evaluated so far. */
  get facts(): RelationFacts {
    const { latest, named } = this;
    if (this.added.length === 0 && this.guards.length === 0 && named === latest.named)
      return latest;
    const dependencies = latest.dependencies.concat(this.added.splice(0));
    const guards = latest.guards.concat(this.guards.splice(0));
    return (this.latest = revisedRelation(latest, { dependencies, guards, named }));
  }

  of(expression: Expression): ColumnFacts {
    const read =
      expression.kind === 'column' ? this.input.columns.get(expression.column) : undefined;
    if (read) return read;
    const part = withoutAlias(expression);
    if (part !== expression) return this.of(part);
    let facts = this.known.get(part);
    if (!facts) {
      facts = part.kind === 'column' ? this.outer(part.column) : this.compute(part);
      this.known.set(part, facts);
    }
    return facts;
  }

  /** Evaluates the expression that defines a column. */
  define(column: Column, expression: Expression): ColumnFacts {
    if (expression.kind !== 'column') this.site = this.inference.siteOf(column);
    return this.of(expression);
  }

  /** The expression's value, which the same expression in a later clause will share. */
  name(expression: Expression): Value {
    const { value } = this.of(expression);
    const signature =
      withoutAlias(expression).kind === 'column' ? undefined : signatureOf(expression, this);
    if (signature) this.named = new Map(this.named).set(signatureText(signature), value);
    return value;
  }

  /** An aggregate or window call. What determines its value is for its operator to say. */
  call(call: Measure | WindowCall, mayBeEmpty: boolean, group?: readonly Value[]): ColumnFacts {
    this.site = this.inference.siteOf(call.column);
    const [first, , fallback] = call.arguments;
    const offsets = call.name === 'lag' || call.name === 'lead';
    const picked =
      first && PICKS.has(call.name)
        ? [first, ...(offsets && fallback ? [fallback] : [])]
        : undefined;
    const value = this.inference.fresh();
    this.depend(...respellings(call, value, this));
    return {
      value,
      nullability: nullabilityOfCall(call, this, mayBeEmpty),
      lineage: lineageOfCall(call, this),
      repetitions: NONE,
      traits: traitsOfCall(call, this),
      set: picked && unionOfSets(picked.map((operand) => this.of(operand).set)),
      type: typeOfCall(call, this),
      domain: domainOfCall(call, group, this),
      references: undefined,
    };
  }

  depend(...dependencies: Dependency[]): void {
    this.added.push(...dependencies);
  }

  query(relation: Relation): RelationFacts {
    return this.inference.factsWithin(relation, this.input);
  }

  isCorrelated(relation: Relation): boolean {
    return this.inference.isCorrelated(relation);
  }

  /** To a subquery, a column of the enclosing query is a constant. */
  private outer(column: Column): ColumnFacts {
    const facts = this.inference.outerColumn(column);
    const value = this.inference.fresh();
    if (!facts) {
      this.depend(dependency([this.input.row], [value]));
      return unknownColumn(value);
    }
    this.depend(
      dependency(
        NONE,
        [value],
        derived(`${quoted(column.name)} is fixed by the enclosing row`, this.site),
      ),
    );
    const { causes, otherwiseNever } = facts.nullability;
    return {
      ...facts,
      value,
      nullability: { causes, otherwiseNever, implies: NONE },
      repetitions: NONE,
      domain: facts.domain && withoutRow(facts.domain),
    };
  }

  private compute(expression: Expression): ColumnFacts {
    const inputs = inputsTo(expression, this);
    const facts: ColumnFacts = {
      value: this.earlierValue(expression) ?? this.inference.fresh(),
      nullability: nullabilityOf(expression, this),
      lineage: lineageOf(expression, inputs, this),
      repetitions: inputs.repeatable ? repetitionsOf(inputs.columns) : NONE,
      traits: traitsOf(expression, inputs, this),
      set: valueSetOf(expression, this),
      type: typeOf(expression, this),
      domain: domainOf(expression, inputs, this),
      references: undefined,
    };
    this.relate(expression, facts, inputs);
    return facts;
  }

  private relate(expression: Expression, facts: ColumnFacts, inputs: Inputs): void {
    const { value } = facts;
    const from = inputs.repeatable
      ? inputs.columns.map((column) => column.value)
      : [this.input.row];
    const outer = inputs.repeatable ? undefined : this.correlatedBy(expression);
    if (outer) {
      const says = 'a subquery gives one result for the values that it is matched on';
      this.depend(dependency(outer, [value], derived(says, this.site)));
    }
    const proof = inputs.variesByRun
      ? supporting(derived('the same on every row of one run', this.site))
      : EVIDENT;
    this.depend(dependency([...new Set(from)], [value], proof));
    if (inputs.columns.length === 0) return;
    this.depend(...respellings(expression, value, this));

    const { parts, hashed, evenFromNull, filled } = recoverableFrom(expression, this);
    if (parts.length > 0) {
      const why: Proof = hashed
        ? {
            origin: 'derived',
            steps: [
              {
                says: 'a hash is taken never to collide',
                site: this.site,
                rowWise: true,
                supporting: true,
              },
            ],
          }
        : EVIDENT;
      const when = [
        ...(evenFromNull || proofOfNeverNull(facts.nullability) ? NONE : [value]),
        ...filled.map((part) => this.name(part)),
      ];
      this.depend(
        dependency(
          [value],
          parts.map((part) => this.name(part)),
          why,
          when,
        ),
      );
    }
    const flags = flagGuards(expression, value, this, () => this.inference.fresh());
    this.guards.push(...flags.guards);
    this.depend(...flags.dependencies);
  }

  /** The values of this row that settle a correlated subquery's. */
  private correlatedBy(expression: Expression): Value[] | undefined {
    if (expression.kind !== 'subquery' || expression.form !== 'scalar') return undefined;
    if (!isSettledAggregate(expression.query)) return undefined;
    const values = [...this.inference.freeColumns(expression.query)].map(
      (column) => column && this.input.columns.get(column)?.value,
    );
    return values.every((value) => value !== undefined) ? values : undefined;
  }

  private earlierValue(expression: Expression): Value | undefined {
    if (
      expression.kind === 'call' &&
      expression.name === 'coalesce' &&
      this.input.merges.length > 0
    ) {
      const parts = expression.arguments.map((operand) => this.of(operand).value);
      const expanded = parts.flatMap(
        (part) => this.input.merges.find((each) => each.value === part)?.parts ?? part,
      );
      const merge = this.input.merges.find(
        (each) =>
          each.parts.length === expanded.length &&
          each.parts.every((part) => expanded.includes(part)),
      );
      if (merge) return merge.value;
    }
    const signature = this.named.size > 0 ? signatureOf(expression, this) : undefined;
    return signature && this.named.get(signatureText(signature));
  }
}

export function unknownColumn(value: Value, lineage = UNTRACED): ColumnFacts {
  return {
    value,
    nullability: UNKNOWN_NULLS,
    lineage,
    repetitions: NONE,
    traits: NO_TRAITS,
    set: undefined,
    type: undefined,
    domain: undefined,
    references: undefined,
  };
}

const UNNAMED: RelationFacts['named'] = new Map();

/** Rows of which nothing is known but their columns and `dependencies`. */
export function newRelation(
  row: Value,
  columns: RelationFacts['columns'],
  dependencies: readonly Dependency[] = NONE,
  obscured = false,
  guards: readonly Guard[] = NONE,
): RelationFacts {
  const values = [...columns.values()].map((column) => column.value);
  return {
    row,
    columns,
    dependencies: [dependency([row], values)].concat(dependencies),
    guards,
    obscured,
    named: UNNAMED,
    merges: NONE,
  };
}
