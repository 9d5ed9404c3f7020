import { InlayHintKind, type InlayHint, type Range } from 'vscode-languageserver';
import type { NodeId } from '../../project/node';
import { touches } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { annotationsOf, type Annotation } from '../../workspace/meaning/annotations';
import type { OpenNode } from '../../workspace/workspace';
import { shifted } from '../ranges';
import { cut } from './markup';
import { grainLabel } from './wording';

/** A longer hint pushes the code after it out of sight. */
const MAX_LABEL_LENGTH = 60;

interface Shown {
  readonly file: string;
  readonly text: string;
  readonly annotations: readonly Annotation[];
}

/** While a buffer cannot be read, its last hints stay and move with the text, as squiggles do. */
export class InlayHints {
  private readonly shown = new WeakMap<Analysis, Map<NodeId, Shown>>();

  in({ analysis, node }: OpenNode, range: Range): InlayHint[] {
    const lines = analysis.lines(node.file);
    const { text } = lines;
    const kept = [...(this.shown.get(analysis) ?? [])];
    const nodes = new Map(kept.filter(([, { file }]) => analysis.host.isOpen(file)));
    const annotations = annotationsOf(analysis, node.id) ?? moved(nodes.get(node.id), text);
    this.shown.set(analysis, nodes.set(node.id, { file: node.file, text, annotations }));

    const asked = { start: lines.offsetAt(range.start), end: lines.offsetAt(range.end) };
    return annotations
      .filter(({ anchor }) => touches(asked, anchor.end))
      .map((annotation) => ({
        position: lines.positionAt(annotation.anchor.end),
        label: labelOf(annotation),
        kind: InlayHintKind.Type,
        paddingLeft: true,
      }));
  }
}

function labelOf(annotation: Annotation): string {
  return annotation.kind === 'join'
    ? annotation.cardinality
    : cut(grainLabel(annotation.grain), MAX_LABEL_LENGTH);
}

function moved(before: Shown | undefined, text: string): Annotation[] {
  if (!before) return [];
  return before.annotations.flatMap((annotation) => {
    const was = before.text.slice(annotation.anchor.start, annotation.anchor.end);
    const anchor = shifted(annotation.anchor, before.text, text);
    return anchor && text.slice(anchor.start, anchor.end) === was ? { ...annotation, anchor } : [];
  });
}
