import { append } from '../../../../shared/src/grouped';
import { quoted } from '../../facts/evidence';
import { asFlag, asText, dig } from '../../project/data';
import { promisedTables, type PromisedTable } from '../../project/data-contracts';
import type { Fault, Node, NodeId } from '../../project/node';
import { installsFromFolder, outsideReads } from '../../project/outside-readers';
import { isWithin } from '../../project/paths';
import { BY_VALUE, single } from '../../project/steps';
import { surroundingsOf } from '../../project/surroundings';
import { readYaml } from '../../project/yaml-data';
import type { Analysis } from '../analysis';
import type { Raised } from '../findings/raised';

/** One way in which a model is published. `message` is a clause, such as "it is public". */
export type Outlet = Raised['related'][number] & {
  readonly by: 'access' | 'data contract' | 'exposure' | 'project';
};

/** Who, outside the project's own models, relies on each of them. */
export class Publication {
  readonly dataContracts: () => DataContracts;
  /** Whether a sibling installs the project as a package, and so may configure and add to it. */
  readonly isPackage: () => boolean;
  private readonly readers: () => ReadonlyMap<NodeId, readonly Outlet[]>;

  static of(analysis: Analysis): Publication {
    const publication = made.get(analysis) ?? new Publication(analysis);
    made.set(analysis, publication);
    return publication;
  }

  private constructor(private readonly analysis: Analysis) {
    const { host, project } = analysis;
    const around = single(host, () => surroundingsOf(project.root, host), BY_VALUE);
    const reads = host.memo(
      (sibling: string) =>
        outsideReads(sibling, { root: project.root, name: project.name() }, host),
      BY_VALUE,
    );
    this.dataContracts = single(host, () => dataContractsIn(around().dataContracts, analysis));
    this.isPackage = single(host, () =>
      around().siblings.some((sibling) => installsFromFolder(sibling, project.root, host)),
    );
    this.readers = single(host, () => {
      const readers = new Map<NodeId, Outlet[]>();
      for (const { name, dependsOn, at } of project.exposures()) {
        const message = `the exposure ${quoted(name)} reads it`;
        const site = { kind: 'yaml', at: { ...at, path: [...at.path, 'name'] } } as const;
        for (const node of dependsOn)
          append(readers, node, { by: 'exposure', at: { ...site, node }, message });
      }
      for (const { name, version, place, project: reader } of around().siblings.flatMap(reads)) {
        const packageName = project.name();
        const id = project.resolve({ kind: 'ref', name, version, packageName }, packageName);
        const message = `the project ${quoted(reader)} reads it`;
        if (id !== undefined) append(readers, id, { by: 'project', at: place, message });
      }
      return readers;
    });
  }

  /** None if it is not published. */
  outlets({ id }: Node): Outlet[] {
    const access: Outlet = {
      by: 'access',
      at: { node: id, kind: 'config', key: 'access' },
      message: 'it is public',
    };
    return [
      ...(this.isPublic(id) ? [access] : []),
      ...this.promises(id).map(({ at }): Outlet => ({
        by: 'data contract',
        at: { node: id, kind: 'yaml', at },
        message: 'a data contract names it',
      })),
      ...(this.readers().get(id) ?? []),
    ];
  }

  promises(id: NodeId): readonly PromisedTable[] {
    return this.dataContracts().tables.get(id) ?? [];
  }

  isPublic(id: NodeId): boolean {
    return this.analysis.project.config(id).access === 'public';
  }

  /** Whether dbt is told to enforce its contract. */
  isEnforced(id: NodeId): boolean {
    return asFlag(dig(this.analysis.project.config(id).contract, 'enforced')) === true;
  }
}

const made = new WeakMap<Analysis, Publication>();

/** Enough to show who is hit; a much-used model has hundreds. */
const MAX_CITED = 5;

export function cited(outlets: Raised['related']): Raised['related'] {
  return outlets.slice(0, MAX_CITED).map(({ at, message }) => ({
    at,
    message: message.charAt(0).toUpperCase() + message.slice(1),
  }));
}

export interface DataContracts {
  readonly files: readonly string[];
  readonly faults: readonly Fault[];
  readonly tables: ReadonlyMap<NodeId, readonly PromisedTable[]>;
}

function dataContractsIn(files: readonly string[], { project, host }: Analysis): DataContracts {
  const [tables, faults] = [new Map<NodeId, PromisedTable[]>(), [] as Fault[]];
  const named = new Map<string, Node[]>();
  for (const node of files.length > 0 ? project.nodes().filter(({ own }) => own) : []) {
    const { alias, identifier } = project.config(node.id);
    const { name, version, packageName } = node;
    const isLatest = project.resolve({ kind: 'ref', name, packageName }, packageName) === node.id;
    const names = [
      asText(alias ?? identifier),
      version === undefined || isLatest ? name : undefined,
      version && `${name}_v${version}`,
    ];
    for (const each of names) if (each) append(named, each.toLowerCase(), node);
  }
  for (const file of files) {
    const { data, fault } = readYaml(file, host);
    if (fault) faults.push(fault);
    for (const table of promisedTables(file, data)) {
      const nodes = table.names.map((name) => named.get(name.toLowerCase())).find(Boolean) ?? [];
      const [model, ...others] = nodes.filter(({ kind }) => kind === 'model');
      // Elsewhere in the repository, it may be the application's promise of a source's table.
      const isAmbiguous = others.length > 0 || (nodes.length > 1 && !isWithin(project.root, file));
      if (model && !isAmbiguous) append(tables, model.id, table);
    }
  }
  return { files, faults, tables };
}
