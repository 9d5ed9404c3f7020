import { dependency, firing, leadingTo } from './dependencies';
import { both, EVIDENT, isStronger, type Proof } from './evidence';
import type { Dependency, Value } from './facts';
import { hashOf, isSame, merged, sorted } from './sorted-values';

/** Eliminating a value multiplies its dependencies; past this many, the widest are dropped. */
const MAX_NEW_DEPENDENCIES = 48;

/** The dependencies among `kept` that follow from those given, with no other value in them. */
export function projectDependencies(
  all: readonly Dependency[],
  kept: ReadonlySet<Value>,
): Dependency[] {
  const usable = firing(all, kept, kept);
  const useful = leadingTo(usable, kept);
  const isUseful = (value: Value) => useful.has(value);
  const graph = new Graph(kept);
  for (const { from, to, proof, when } of usable) {
    const targets = to.every(isUseful) ? to : to.filter(isUseful);
    if (targets.length > 0) graph.add(sorted(from), targets, sorted(when), proof, EVIDENT);
  }
  graph.eliminateHidden();
  return graph.dependencies();
}

/** `from` and `when` are sorted. */
interface Edge extends Dependency {
  readonly to: Value[];
  /** The edges whose premises have the same hash, itself among them. */
  readonly alike: Edge[];
}

interface Uses {
  readonly producers: Edge[];
  readonly consumers: Edge[];
}

class Graph {
  private readonly edges = new Set<Edge>();
  private readonly byPremises = new Map<number, Edge[]>();
  private readonly hidden = new Map<Value, Uses>();

  constructor(private readonly kept: ReadonlySet<Value>) {}

  /** Its proof is `first` and `second` together, which is worked out only if it says something new. */
  add(
    from: readonly Value[],
    targets: readonly Value[],
    when: readonly Value[],
    first: Proof,
    second: Proof,
  ): void {
    const alike = this.alike(from);
    const origin = isStronger(first.origin, second.origin) ? second.origin : first.origin;
    const same = alike.filter((each) => isSame(each.from, from));
    const asGood = same.filter(
      (each) =>
        (each.when.length === 0 || isSame(each.when, when)) &&
        !isStronger(origin, each.proof.origin),
    );
    let edge: Edge | undefined;
    for (const value of targets) {
      if (from.includes(value) || edge?.to.includes(value) || anyReaches(asGood, value)) continue;
      if (!edge) {
        const proof = both(first, second);
        edge =
          same.find((each) => each.proof === proof && isSame(each.when, when)) ??
          this.insert({ from, to: [], when, proof, alike });
      }
      edge.to.push(value);
      this.usesOf(value)?.producers.push(edge);
    }
  }

  /** Cheapest first, in rounds, which keeps the dependencies in between few. */
  eliminateHidden(): void {
    for (let limit = 1; this.hidden.size > 0; limit *= 2) {
      for (const [value, uses] of this.hidden) {
        if (uses.producers.length * uses.consumers.length <= limit) this.eliminate(value, uses);
      }
    }
  }

  dependencies(): Dependency[] {
    return [...this.edges].map(({ from, to, proof, when }) =>
      dependency(from, sorted(to), proof, when),
    );
  }

  private alike(from: readonly Value[]): Edge[] {
    const hash = hashOf(from);
    let alike = this.byPremises.get(hash);
    if (!alike) this.byPremises.set(hash, (alike = []));
    return alike;
  }

  private insert(edge: Edge): Edge {
    this.edges.add(edge);
    edge.alike.push(edge);
    for (const value of edge.from) this.usesOf(value)?.consumers.push(edge);
    return edge;
  }

  private eliminate(value: Value, { producers, consumers }: Uses): void {
    this.hidden.delete(value);
    for (const edge of consumers) this.remove(edge);
    for (const edge of producers) {
      removeFrom(edge.to, value);
      if (edge.to.length === 0) this.remove(edge);
    }
    const chains: { producer: Edge; consumer: Edge; from: readonly Value[] }[] = [];
    for (const consumer of consumers) {
      const others = consumer.from.filter((each) => each !== value);
      for (const producer of producers) {
        const from = merged(producer.from, others);
        if (!includesAll(from, consumer.to)) chains.push({ producer, consumer, from });
      }
    }
    chains.sort((a, b) => a.from.length - b.from.length);
    const most = Math.max(MAX_NEW_DEPENDENCIES, 2 * consumers.length);
    for (const { producer, consumer, from } of chains.slice(0, most)) {
      const when = merged(producer.when, consumer.when);
      this.add(from, consumer.to, when, producer.proof, consumer.proof);
    }
  }

  private remove(edge: Edge): void {
    this.edges.delete(edge);
    removeFrom(edge.alike, edge);
    for (const value of edge.from) removeFrom(this.hidden.get(value)?.consumers, edge);
    for (const value of edge.to) removeFrom(this.hidden.get(value)?.producers, edge);
  }

  private usesOf(value: Value): Uses | undefined {
    if (this.kept.has(value)) return undefined;
    let uses = this.hidden.get(value);
    if (!uses) this.hidden.set(value, (uses = { producers: [], consumers: [] }));
    return uses;
  }
}

function anyReaches(edges: readonly Edge[], value: Value): boolean {
  for (const edge of edges) if (edge.to.includes(value)) return true;
  return false;
}

function includesAll(list: readonly Value[], values: readonly Value[]): boolean {
  for (const value of values) if (!list.includes(value)) return false;
  return true;
}

function removeFrom<Item>(list: Item[] | undefined, item: Item): void {
  const index = list?.lastIndexOf(item) ?? -1;
  if (index >= 0) list?.splice(index, 1);
}
