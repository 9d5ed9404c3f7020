import { fromJs } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { Macro } from '../../jinja/macro';
import type { ObservedCall } from '../../jinja/options';
import { render } from '../../jinja/render';
import type { Template } from '../../jinja/syntax';
import type { DataMap, Node, NodeId } from '../node';
import type { FirstPass } from '../rendering';
import type { CallLog } from './calls';
import { Context, FILTERS } from './context';
import { MissingMacro, type MacroNamespace } from './namespace';
import { ReferenceFunction } from './references';
import type { Shared } from './run';

/** Runs a template with `execute` false. The names in `given` hide the context's. */
export function runFirstPass(
  shared: Shared,
  node: Node,
  template: Template,
  { given, log }: { readonly given?: DataMap | undefined; readonly log?: CallLog } = {},
): FirstPass {
  const { namespace, config, references } = new Context({ ...shared, node, branch: undefined });
  const macros = new Set<NodeId>();
  const context = namespace.globalsFor(template.body);
  let stopped = false;
  try {
    render(template, {
      globals: (name) =>
        given && Object.hasOwn(given, name) ? fromJs(given[name] ?? null) : context(name),
      filters: FILTERS,
      lenientUndefined: true,
      onCall(call) {
        log?.observe(call);
        const id = calledMacro(call, namespace);
        if (id !== undefined) macros.add(id);
      },
    });
  } catch (error) {
    // What came before the fault still counts; the second pass reports it.
    if (!(error instanceof JinjaError)) throw error;
    stopped = true;
  }
  const distinct = new Map(
    references.resolved.map(({ reference }) => [JSON.stringify(reference), reference]),
  );
  const gaps = {
    stopped,
    references: references.isUncertain,
    config: [...config.unknown],
    missing: [...namespace.missing],
  };
  const isWhole = !stopped && !gaps.references && gaps.config.length + gaps.missing.length === 0;
  return {
    configs: config.calls,
    references: [...distinct.values()],
    ...(macros.size > 0 && { macros: [...macros] }),
    ...(!isWhole && { gaps }),
  };
}

/** The first pass of a template that does not parse. */
export const UNREAD: FirstPass = {
  configs: [],
  references: [],
  gaps: { stopped: true, references: false, config: [], missing: [] },
};

function calledMacro(
  { callee, name }: ObservedCall,
  namespace: MacroNamespace,
): NodeId | undefined {
  // A bare name that we lack is one of dbt's own, or the model would not compile.
  if (callee instanceof MissingMacro)
    return `macro.${callee.name.includes('.') ? '' : 'dbt.'}${callee.name}`;
  const macro = callee instanceof ReferenceFunction && name ? namespace.override(name) : callee;
  if (!(macro instanceof Macro)) return undefined;
  const packageName = namespace.packageOf(macro);
  return packageName === undefined ? undefined : `macro.${packageName}.${macro.definition.name}`;
}
