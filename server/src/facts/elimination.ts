import { closure, dependency, leadingTo } from './dependencies';
import { both, isStronger } from './evidence';
import type { Dependency, Value } from './facts';

/** Eliminating a value multiplies its dependencies; past this many, the widest are dropped. */
const MAX_NEW_DEPENDENCIES = 48;

/** The dependencies among `kept` that follow from those given, with no other value in them. */
export function projectDependencies(
  all: readonly Dependency[],
  kept: ReadonlySet<Value>,
): Dependency[] {
  const usable = all.filter(({ when }) => when.every((value) => kept.has(value)));
  const reachable = closure(usable, kept, kept);
  const firing = usable.filter(({ from }) => from.every((value) => reachable.has(value)));
  const useful = leadingTo(firing, kept);
  const graph = new Graph(kept);
  for (const { from, to, proof, when } of firing) {
    graph.add(
      from,
      to.filter((value) => useful.has(value)),
      proof,
      when,
    );
  }
  graph.eliminateHidden();
  return graph.dependencies();
}

interface Edge extends Omit<Dependency, 'to'> {
  readonly to: Set<Value>;
  readonly name: string;
}

interface Uses {
  readonly producers: Set<Edge>;
  readonly consumers: Set<Edge>;
}

class Graph {
  private readonly edges = new Set<Edge>();
  private readonly byPremises = new Map<string, Edge[]>();
  private readonly hidden = new Map<Value, Uses>();

  constructor(private readonly kept: ReadonlySet<Value>) {}

  add(
    premises: readonly Value[],
    targets: Iterable<Value>,
    proof: Dependency['proof'],
    conditions: readonly Value[],
  ): void {
    const [from, when] = [sorted(premises), sorted(conditions)];
    const name = `${from.join()}|${when.join()}`;
    const alike = this.byPremises.get(name) ?? [];
    const stronger = [
      ...alike,
      ...(when.length > 0 ? (this.byPremises.get(`${from.join()}|`) ?? []) : []),
    ].filter((edge) => !isStronger(proof.origin, edge.proof.origin));
    const to = [...targets].filter(
      (value) => !from.includes(value) && !stronger.some((edge) => edge.to.has(value)),
    );
    if (to.length === 0) return;
    let edge = alike.find((each) => each.proof === proof);
    if (!edge) {
      edge = { from, to: new Set(), when, proof, name };
      this.edges.add(edge);
      this.byPremises.set(name, [...alike, edge]);
      for (const value of from) this.usesOf(value)?.consumers.add(edge);
    }
    for (const value of to) {
      edge.to.add(value);
      this.usesOf(value)?.producers.add(edge);
    }
  }

  /** Cheapest first, in rounds, which keeps the dependencies in between few. */
  eliminateHidden(): void {
    for (let limit = 1; this.hidden.size > 0; limit *= 2) {
      for (const [value, uses] of this.hidden) {
        if (uses.producers.size * uses.consumers.size <= limit) this.eliminate(value, uses);
      }
    }
  }

  dependencies(): Dependency[] {
    return [...this.edges].map(({ from, to, proof, when }) =>
      dependency(from, sorted([...to]), proof, when),
    );
  }

  private eliminate(value: Value, uses: Uses): void {
    const [producers, consumers] = [[...uses.producers], [...uses.consumers]];
    this.hidden.delete(value);
    for (const edge of consumers) this.remove(edge);
    for (const edge of producers)
      if (edge.to.delete(value) && edge.to.size === 0) this.remove(edge);
    const chains = consumers
      .flatMap((consumer) =>
        producers.map((producer) => ({
          producer,
          consumer,
          from: sorted([...producer.from, ...consumer.from.filter((each) => each !== value)]),
        })),
      )
      .filter(
        ({ from, consumer }) =>
          consumer.to.size > from.length || [...consumer.to].some((each) => !from.includes(each)),
      )
      .sort((a, b) => a.from.length - b.from.length)
      .slice(0, Math.max(MAX_NEW_DEPENDENCIES, 2 * consumers.length));
    for (const { producer, consumer, from } of chains) {
      this.add(from, consumer.to, both(producer.proof, consumer.proof), [
        ...producer.when,
        ...consumer.when,
      ]);
    }
  }

  private remove(edge: Edge): void {
    this.edges.delete(edge);
    this.byPremises.set(
      edge.name,
      this.byPremises.get(edge.name)?.filter((each) => each !== edge) ?? [],
    );
    for (const value of edge.from) this.hidden.get(value)?.consumers.delete(edge);
    for (const value of edge.to) this.hidden.get(value)?.producers.delete(edge);
  }

  private usesOf(value: Value): Uses | undefined {
    if (this.kept.has(value)) return undefined;
    const uses = this.hidden.get(value) ?? { producers: new Set(), consumers: new Set() };
    this.hidden.set(value, uses);
    return uses;
  }
}

function sorted(values: readonly Value[]): readonly Value[] {
  return values.length < 2 ? values : [...new Set(values)].sort((a, b) => a - b);
}
