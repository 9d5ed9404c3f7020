import { isDeepStrictEqual } from 'node:util';
import { splitBlocks } from '../../jinja/blocks';
import { JinjaError } from '../../jinja/errors';
import { parseTemplate } from '../../jinja/parse';
import { render } from '../../jinja/render';
import type { SourceMap } from '../../jinja/rendered';
import type { Template } from '../../jinja/syntax';
import type { Fault, Node, NodeId } from '../node';
import type { BranchName, FirstPass, RenderedBranch, Rendering } from '../rendering';
import { traitsOf } from './adapters';
import { isBuiltInFile } from './built-in';
import { CallLog } from './calls';
import { Context, FILTERS } from './context';
import { textIn } from './data';
import { runFirstPass, UNREAD } from './first-pass';
import { createLibrary } from './library';
import { pathOfNode, seedBehind } from './naming';
import type { Path } from './relation';
import type { Shared } from './run';
import type { Renderer, RenderScope } from './scope';

/** Renders nodes twice, as dbt does: with `execute` false for config and refs, then for real. */
export function createRenderer(scope: RenderScope): Renderer {
  const { host } = scope;
  const library = createLibrary(scope);
  const parsed = host.memo((id: NodeId) => parseNode(scope, id));
  const traits = host.memo(() => traitsOf(scope.engine()), { equal: isDeepStrictEqual });
  const shared: Shared = {
    scope,
    library,
    traits: () => traits(undefined),
    pathOf: host.memo(
      (id: NodeId) => {
        const node = scope.node(id);
        return node ? pathOfNode(shared, node) : barePath(id);
      },
      { equal: isDeepStrictEqual, reentered: barePath },
    ),
    seedBehind: host.memo((id: NodeId) => seedBehind(shared, id)),
    materializationOf: host.memo(
      (id: NodeId) =>
        textIn(scope.config(id).materialized) ??
        (scope.node(id)?.kind === 'model' ? 'view' : undefined),
    ),
    firstPass: host.memo((id: NodeId) => firstPass(shared, parsed(id)), {
      equal: isDeepStrictEqual,
      reentered: () => NOTHING,
    }),
  };
  const trace: Renderer['trace'] = (node, template, given) => {
    const log = new CallLog();
    return { pass: runFirstPass(shared, node, template, { given, log }), calls: log.all() };
  };
  return {
    firstPass: (id) => shared.firstPass(id),
    trace,
    firstCalls(id) {
      const found = parsed(id);
      return found.fault ? [] : trace(found.node, found.template).calls;
    },
    pathOf: (id) => shared.pathOf(id),
    render: host.memo((id: NodeId) => renderOnSomeAdapter(shared, parsed(id)), {
      reentered: (id) => ({
        fault: { file: scope.node(id)?.file ?? '', message: 'Its SQL depends on its own columns' },
      }),
    }),
    faults: () => library.faults(),
  };
}

type Parsed =
  | { readonly node: Node; readonly template: Template; readonly fault?: undefined }
  | { readonly node?: Node; readonly fault: Fault };

const NOTHING: FirstPass = { configs: [], references: [] };

function barePath(id: NodeId): Path {
  return { database: null, schema: null, identifier: id.replaceAll('.', '_') };
}

function parseNode(scope: RenderScope, id: NodeId): Parsed {
  const node = scope.node(id);
  if (!node) return { fault: { file: '', message: `There is no node ${id}` } };
  const text = scope.text(id);
  if (typeof text !== 'string') return { node, fault: text };
  try {
    return { node, template: templateOf(node, text) };
  } catch (error) {
    return { node, fault: faultOf(error, node) };
  }
}

function templateOf(node: Node, text: string): Template {
  if (node.kind !== 'snapshot') return parseTemplate(text, node.file);
  const { blocks, errors } = splitBlocks(text, node.file, ['snapshot']);
  const own = blocks.find((block) => block.name === node.name);
  if (own) return own.template();
  if (errors[0]) throw errors[0];
  // A YAML snapshot, or a manifest's copy of a block's body, has no tags around it.
  return parseTemplate(text, node.file);
}

function firstPass(shared: Shared, parsed: Parsed): FirstPass {
  return parsed.fault ? UNREAD : runFirstPass(shared, parsed.node, parsed.template);
}

/**
 * Where nothing names the adapter, a template that handles only real ones is not at fault. It gets
 * a second try on Postgres, whose SQL is the nearest to the generic dialect.
 */
function renderOnSomeAdapter(shared: Shared, parsed: Parsed): Rendering {
  const rendering = renderNode(shared, parsed);
  if (!rendering.fault || parsed.fault) return rendering;
  const engine = shared.scope.engine();
  if (engine.from !== undefined) return rendering;
  const traits = traitsOf({ ...engine, adapter: 'postgres' });
  const second = renderNode({ ...shared, traits: () => traits }, parsed);
  return second.fault ? rendering : second;
}

function renderNode(shared: Shared, parsed: Parsed): Rendering {
  if (parsed.fault) return { fault: parsed.fault };
  const { node, template } = parsed;
  const run = (branch: BranchName) => {
    const context = new Context({ ...shared, node, branch });
    return { branch: renderBranch(context, template, branch), adapter: context.adapter };
  };
  try {
    const { branch: full, adapter } = run('full');
    if (!adapter.askedAboutSelf || shared.materializationOf(node.id) !== 'incremental') {
      return { branches: [full] };
    }
    const incremental = run('incremental').branch;
    return { branches: incremental.text === full.text ? [full] : [full, incremental] };
  } catch (error) {
    return { fault: faultOf(error, node) };
  }
}

function renderBranch(context: Context, template: Template, name: BranchName): RenderedBranch {
  const log = new CallLog();
  const { text, holes, map } = render(template, {
    globals: context.namespace.globalsFor(template.body),
    filters: FILTERS,
    onCall: log.observe,
  });
  const relations = context.references.written.in(text);
  return { name, text, holes, map: withoutBuiltIns(map), relations, calls: log.all() };
}

function withoutBuiltIns(map: SourceMap): SourceMap {
  return {
    toSource: (span) => map.toSource(span),
    toEditable: (span) => map.toEditable(span),
    toRendered: (offset) => map.toRendered(offset),
    toMacro(offset) {
      const place = map.toMacro(offset);
      return place && isBuiltInFile(place.file) ? undefined : place;
    },
  };
}

function faultOf(error: unknown, { file }: Node): Fault {
  if (!(error instanceof JinjaError)) throw error;
  const inMacro = error.macro?.file;
  const elsewhere = inMacro !== undefined && inMacro !== file && !isBuiltInFile(inMacro);
  const where = elsewhere ? ` (in ${inMacro.slice(inMacro.lastIndexOf('/') + 1)})` : '';
  return { file, span: error.span, message: error.message + where };
}
