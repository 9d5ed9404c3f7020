import { asString, fromJs } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { withRuntime } from '../../jinja/render';
import type { DataMap, Node, NodeId } from '../node';
import { Context, FILTERS } from './context';
import { textIn } from './data';
import { unnamedNode } from './model';
import { isAt, type Path } from './relation';
import type { Shared } from './run';
import { defaultLocation, UNNAMED_DATABASE } from './target';

/** Where dbt builds a node. A part that cannot be worked out gets a plain placeholder. */
export function pathOfNode(shared: Shared, node: Node): Path {
  const { scope } = shared;
  const config = scope.config(node.id);
  const location = defaultLocation(scope.target(), scope.projectName());
  // YAML values may have been rendered without the project's name.
  const named = (database: string | undefined) =>
    database?.replace(UNNAMED_DATABASE, () => location.database) ?? location.database;
  if (node.kind === 'source') {
    return {
      database: named(textIn(config.database)),
      schema: textIn(config.schema) ?? node.sourceName ?? location.schema,
      identifier: textIn(config.identifier) ?? node.name,
    };
  }
  const generate = generator(shared, node, config);
  const database = textIn(config.target_database) ?? generate('database');
  return {
    database: database === null ? null : named(database),
    schema: textIn(config.target_schema) ?? generate('schema') ?? location.schema,
    identifier: generate('alias') ?? textIn(config.alias) ?? node.name,
  };
}

export function seedBehind(shared: Shared, id: NodeId): NodeId | undefined {
  if (shared.scope.node(id)?.kind !== 'source') return undefined;
  const path = shared.pathOf(id);
  return shared.scope.nodes('seed').find((node) => isAt(shared.pathOf(node.id), path))?.id;
}

/** Calls `generate_<part>_name`, which gives null for no name and undefined for an unknown one. */
function generator(shared: Shared, node: Node, config: DataMap) {
  const { namespace } = new Context({ ...shared, node, branch: undefined });
  const model = unnamedNode(shared, node, () => config);
  const options = { globals: namespace.globalsFor([]), filters: FILTERS };
  return (part: 'database' | 'schema' | 'alias'): string | null | undefined => {
    const name = `generate_${part}_name`;
    try {
      const macro = namespace.override(name) ?? namespace.inPackage('dbt', name) ?? null;
      const result = withRuntime(options, (runtime) =>
        runtime.invoke(macro, [fromJs(config[part] ?? null), model]),
      );
      return result === null ? null : textIn(asString(result)?.trim());
    } catch (error) {
      if (error instanceof JinjaError) return undefined;
      throw error;
    }
  };
}
