import { append } from '../../../shared/src/grouped';
import type { Data, NodeId } from './node';
import type { Project } from './project';
import { methodNamed, wildcard, type MethodScope } from './selector-methods';
import {
  parseSelector,
  SelectorError,
  selectorFromYaml,
  type Criterion,
  type Selector,
} from './selector-syntax';

export interface SelectScope extends MethodScope, Pick<Project, 'nodes' | 'parents' | 'exposures'> {
  /** A selector's `definition` in `selectors.yml`. It throws a `SelectorError` if there is none. */
  readonly definition: (name: string) => Data | undefined;
}

/** Exposures take part in the graph under this prefix, and are dropped from the result. */
const EXPOSURE = 'exposure:';

export function selectNodes(text: string, scope: SelectScope): ReturnType<Project['select']> {
  try {
    const selected = new Selection(scope).of(parseSelector(text), true);
    const ids = scope.nodes().map(({ id }) => id);
    return { nodes: new Set(ids.filter((id) => selected.has(id))) };
  } catch (error) {
    if (error instanceof SelectorError) return { error: error.message };
    throw error;
  }
}

class Selection {
  private children: Map<string, string[]> | undefined;
  private readonly named = new Map<string, ReadonlySet<string> | 'open'>();

  constructor(private readonly scope: SelectScope) {}

  /** An exclusion that matches nothing does no harm, so `mustMatch` is false within one. */
  of(selector: Selector, mustMatch: boolean): ReadonlySet<string> {
    switch (selector.kind) {
      case 'criterion':
        return withRelatives(
          this.matching(selector, mustMatch),
          selector,
          (id) => this.parentsOf(id),
          (id) => this.childrenOf(id),
        );
      case 'union':
        return new Set(selector.parts.flatMap((part) => [...this.of(part, mustMatch)]));
      case 'intersection': {
        const [first = [], ...others] = selector.parts.map((part) => this.of(part, mustMatch));
        return new Set([...first].filter((id) => others.every((other) => other.has(id))));
      }
      case 'difference': {
        const removed = this.of(selector.removed, false);
        return new Set([...this.of(selector.kept, mustMatch)].filter((id) => !removed.has(id)));
      }
    }
  }

  private matching({ method: name, value }: Criterion, mustMatch: boolean): readonly string[] {
    if (name === 'selector') return [...this.defined(value)];
    const method = name === 'exposure' ? undefined : methodNamed(name);
    const ids = method
      ? this.scope
          .nodes()
          .filter(method.matcher(value, this.scope))
          .map(({ id }) => id)
      : this.exposuresNamed(value);
    if (ids.length === 0 && mustMatch && method?.takesName !== false) {
      const written = name === 'fqn' ? value : `${name}:${value}`;
      throw new SelectorError(`The selector "${written}" matches no enabled node.`);
    }
    return name === 'resource_type' && value === 'exposure' ? this.exposuresNamed('*') : ids;
  }

  private exposuresNamed(value: string): string[] {
    const names = this.scope.exposures().map(({ name }) => name);
    return names.filter(wildcard(value.split('.').at(-1) ?? value)).map((it) => EXPOSURE + it);
  }

  private defined(name: string): ReadonlySet<string> {
    const known = this.named.get(name);
    if (known === 'open') throw new SelectorError(`The selector "${name}" refers to itself.`);
    if (known) return known;
    this.named.set(name, 'open');
    const selected = this.of(selectorFromYaml(this.scope.definition(name)), true);
    this.named.set(name, selected);
    return selected;
  }

  private parentsOf(id: string): readonly NodeId[] {
    if (!id.startsWith(EXPOSURE)) return this.scope.parents(id);
    const exposures = this.scope.exposures().filter(({ name }) => EXPOSURE + name === id);
    return exposures.flatMap(({ dependsOn }) => dependsOn);
  }

  private childrenOf(id: string): readonly string[] {
    if (!this.children) {
      this.children = new Map();
      for (const child of [...this.scope.nodes().map((it) => it.id), ...this.exposuresNamed('*')]) {
        for (const parent of this.parentsOf(child)) append(this.children, parent, child);
      }
    }
    return this.children.get(id) ?? [];
  }
}

/** What a criterion's graph operators add to the ids that it matched. */
export function withRelatives(
  ids: readonly string[],
  criterion: Criterion,
  up: (id: string) => readonly string[],
  down: (id: string) => readonly string[],
): ReadonlySet<string> {
  if (criterion.childrensParents) return reach(reach(ids, Infinity, down), Infinity, up);
  return new Set([...reach(ids, criterion.parents, up), ...reach(ids, criterion.children, down)]);
}

function reach(
  start: Iterable<string>,
  depth: number,
  next: (id: string) => readonly string[],
): Set<string> {
  const reached = new Set(start);
  let frontier = [...reached];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    frontier = [...new Set(frontier.flatMap(next))].filter((id) => !reached.has(id));
    for (const id of frontier) reached.add(id);
  }
  return reached;
}
