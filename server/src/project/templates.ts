import type { SourceMap } from '../jinja/rendered';
import type { Span } from '../text/span';
import type { Artifacts } from './artifacts';
import { withCompiledSql } from './compiled';
import type { Renderer } from './context/scope';
import { asText, below } from './data';
import type { Draft } from './draft';
import type { Entries } from './entries';
import type { Host } from './host';
import type { Fault, NodeId } from './node';
import { pythonFirstPass } from './python';
import type { FirstPass, RenderedBranch, Rendering } from './rendering';
import { BY_VALUE } from './steps';
import type { Positions } from './yaml-positions';

/** The code of each kind of node: SQL, Python, a YAML snapshot's relation, or a manifest's copy. */
export interface Templates {
  /** What the renderer is given. */
  template(id: NodeId): string | Fault;
  /** The text that a rendering's spans are in. */
  text(id: NodeId): string | undefined;
  firstPass(id: NodeId): FirstPass;
  render(id: NodeId): Rendering;
}

export interface TemplateSources {
  readonly draft: (id: NodeId) => Draft | undefined;
  readonly entries: Entries;
  readonly artifacts: Artifacts;
  /** Whether some var of a project file takes its value from `env_var`. */
  readonly varsReadEnvironment: () => boolean;
  readonly positions: Positions;
  readonly renderer: () => Renderer;
}

const NOTHING: FirstPass = { configs: [], references: [] };

export function createTemplates(host: Host, sources: TemplateSources): Templates {
  const { artifacts } = sources;

  const template = host.memo(readTemplate, BY_VALUE);

  function readTemplate(id: NodeId): string | Fault {
    const draft = sources.draft(id);
    if (!draft) return { file: id, message: `There is no node ${id}.` };
    const { file, language } = draft.node;
    if (draft.stored) {
      return (
        artifacts.stored(id)?.template || { file, message: 'The manifest has no code for it.' }
      );
    }
    if (language === 'yaml') {
      const relation = asText(sources.entries(id)[0]?.data.relation) ?? '';
      return `select * from ${relation.includes('{{') ? relation : `{{ ${relation} }}`}`;
    }
    const read = host.read(file);
    return read?.text ?? { file, message: read?.fault ?? 'The file is missing.' };
  }

  function text(id: NodeId): string | undefined {
    const draft = sources.draft(id);
    if (!draft || !hasSql(draft)) return undefined;
    if (!draft.stored) return host.read(draft.node.file)?.text;
    const code = template(id);
    return typeof code === 'string' ? code : undefined;
  }

  const firstPass = host.memo(
    (id: NodeId): FirstPass => {
      const draft = sources.draft(id);
      if (!draft || draft.stored) return NOTHING;
      if (hasSql(draft)) return sources.renderer().firstPass(id);
      const code = draft.node.language === 'python' ? template(id) : undefined;
      return typeof code === 'string' ? pythonFirstPass(code) : NOTHING;
    },
    { ...BY_VALUE, reentered: () => NOTHING },
  );

  const render = host.memo(
    (id: NodeId): Rendering => {
      const draft = sources.draft(id);
      if (!draft || !hasSql(draft)) {
        return { fault: { file: draft?.node.file ?? id, message: 'It has no SQL to render.' } };
      }
      const ours = sources.renderer().render(id);
      const [entry] = draft.entries;
      if (draft.node.language === 'yaml' && entry) {
        const relation = below(entry, 'relation');
        return pinnedTo(ours, () => {
          const { start = 0, end = 0 } = sources.positions.locate(relation) ?? {};
          return { start, end };
        });
      }
      return withCompiledSql(ours, draft.node, text(id) ?? '', {
        isStored: draft.stored ?? false,
        artifacts,
        varsReadEnvironment: sources.varsReadEnvironment,
      });
    },
    {
      reentered: (id) => ({
        fault: { file: sources.draft(id)?.node.file ?? id, message: 'It depends on itself.' },
      }),
    },
  );

  return { template, text: host.memo(text), firstPass, render };
}

function hasSql({ node }: Draft): boolean {
  return node.language === 'sql' || node.kind === 'snapshot';
}

/** A YAML snapshot's SQL is written nowhere, so all of it maps to the `relation` value. */
function pinnedTo(rendering: Rendering, span: () => Span): Rendering {
  if (rendering.fault) return { fault: { ...rendering.fault, span: span() } };
  const map: SourceMap = {
    toSource: span,
    toEditable: () => undefined,
    toMacro: () => undefined,
    toRendered: () => [],
  };
  const branch: RenderedBranch = { ...rendering.branches[0], map, calls: [] };
  return { branches: [branch] };
}
