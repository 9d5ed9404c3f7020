import { dependency, firing, leadingTo } from './dependencies';
import { both, isStronger, type Proof } from './evidence';
import type { Dependency, Value } from './facts';
import { isSubset, merged, sorted } from './sorted-values';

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
    if (to.some(isUseful))
      graph.add({ from: sorted(from), when: sorted(when), proof }, to.filter(isUseful));
  }
  graph.eliminateHidden();
  return graph.dependencies();
}

/** `from` and `when` are sorted. */
type Grounds = Omit<Dependency, 'to'>;

interface Edge extends Grounds {
  readonly to: Value[];
}

interface Uses {
  readonly producers: Edge[];
  readonly consumers: Edge[];
}

class Graph {
  private readonly edges = new Set<Edge>();
  private readonly byProof = new Map<Proof, Edge[]>();
  private readonly shown = new Map<Value, Uses>();
  private readonly hidden = new Map<Value, Uses>();

  constructor(private readonly kept: ReadonlySet<Value>) {}

  add(grounds: Grounds, targets: readonly Value[]): void {
    let edge: Edge | undefined;
    for (const value of targets) {
      if (grounds.from.includes(value) || this.isImplied(value, grounds)) continue;
      edge ??= this.edgeFor(grounds);
      edge.to.push(value);
      this.usesOf(value).producers.push(edge);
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

  private isImplied(value: Value, grounds: Grounds): boolean {
    for (const edge of this.known(value)?.producers ?? []) if (repeats(grounds, edge)) return true;
    return false;
  }

  private edgeFor({ from, when, proof }: Grounds): Edge {
    const alike = this.byProof.get(proof) ?? [];
    let edge = alike.find((each) => isSame(each.from, from) && isSame(each.when, when));
    if (edge) return edge;
    edge = { from, when, proof, to: [] };
    this.edges.add(edge);
    alike.push(edge);
    this.byProof.set(proof, alike);
    for (const value of from) if (!this.kept.has(value)) this.usesOf(value).consumers.push(edge);
    return edge;
  }

  private eliminate(value: Value, { producers, consumers }: Uses): void {
    this.hidden.delete(value);
    for (const edge of consumers) this.remove(edge);
    for (const edge of producers) this.dropTarget(edge, value);
    const chains: { producer: Edge; consumer: Edge; from: readonly Value[] }[] = [];
    for (const consumer of consumers) {
      const others = consumer.from.filter((each) => each !== value);
      for (const producer of producers) {
        const from = merged(producer.from, others);
        if (consumer.to.some((each) => !from.includes(each)))
          chains.push({ producer, consumer, from });
      }
    }
    chains.sort((a, b) => a.from.length - b.from.length);
    const most = Math.max(MAX_NEW_DEPENDENCIES, 2 * consumers.length);
    for (const { producer, consumer, from } of chains.slice(0, most)) {
      const when = merged(producer.when, consumer.when);
      this.add({ from, when, proof: both(producer.proof, consumer.proof) }, consumer.to);
    }
  }

  private dropTarget(edge: Edge, value: Value): void {
    removeFrom(this.known(value)?.producers, edge);
    removeFrom(edge.to, value);
    if (edge.to.length === 0) this.remove(edge);
  }

  private remove(edge: Edge): void {
    this.edges.delete(edge);
    removeFrom(this.byProof.get(edge.proof), edge);
    for (const value of edge.from) removeFrom(this.hidden.get(value)?.consumers, edge);
    for (const value of edge.to) removeFrom(this.known(value)?.producers, edge);
  }

  private known(value: Value): Uses | undefined {
    return this.shown.get(value) ?? this.hidden.get(value);
  }

  private usesOf(value: Value): Uses {
    const all = this.kept.has(value) ? this.shown : this.hidden;
    let uses = all.get(value);
    if (!uses) all.set(value, (uses = { producers: [], consumers: [] }));
    return uses;
  }
}

/** Whether it has the premises of a known dependency, and no better conditions or origin. */
function repeats(grounds: Grounds, known: Grounds): boolean {
  return (
    isSame(grounds.from, known.from) &&
    (known.when.length === 0 || isSame(grounds.when, known.when)) &&
    !isStronger(grounds.proof.origin, known.proof.origin)
  );
}

function isSame(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && isSubset(a, b);
}

function removeFrom<Item>(list: Item[] | undefined, item: Item): void {
  const index = list?.lastIndexOf(item) ?? -1;
  if (index >= 0) list?.splice(index, 1);
}
