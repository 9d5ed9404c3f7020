import type { Clues } from '../../contracts/change';
import type { Node } from '../../project/node';
import { tokenize, type Token } from '../../sql/tokenize';
import { encloses, type Place, type Span } from '../../text/span';
import type { Analysis } from '../analysis';
import { renderedSpan } from '../digest';
import { spelling, type Edits } from './edits';
import type { Cause } from './model-change';
import { lineAt, placeNow, squeezed } from './places';
import { jinjaIn, type SharedEdits } from './shared-edits';

/** Finds the edit behind a difference in a model's rendered SQL: its file, a macro or a var. */
export class SqlCauses {
  constructor(
    private readonly edits: Edits,
    private readonly shared: SharedEdits,
  ) {}

  /** Undefined if only a parent's columns, which a macro asked for, can explain it. */
  of(node: Node, clues: Clues): Cause | undefined {
    const { present, baseline } = this.edits;
    const spot = this.spotOf(node, clues);
    const template = present.project.text(node.id) ?? '';
    const old = baseline.project.text(this.edits.idThen(node.id)) ?? '';
    const place = spot.place ?? lineAt(present, node.file, 0);
    const written = template.slice(place.start, place.end);
    const own = squeezed(template) !== squeezed(old);
    const mine: Cause = { kind: 'model', label: node.label, place };
    if (own && !squeezed(old).includes(squeezed(written))) return mine;

    const { shared } = this;
    const found = (spot.macro && shared.usedAt(spot.macro)) ?? shared.usedBy(written);
    if (found) return found;
    // A loop or a branch may be driven from another line.
    const logicOf = (text: string) => squeezed(jinjaIn(text).join());
    const driver = logicOf(template) === logicOf(old) ? shared.usedBy(template) : undefined;
    if (own) return (jinjaIn(written).length > 0 ? driver : undefined) ?? mine;
    return driver ?? (template === old ? undefined : mine);
  }

  /** Where the SQL that makes the change is written: in the model, and in a macro if one wrote it. */
  private spotOf(node: Node, clues: Clues): { place?: Place; macro?: Place | undefined } {
    const { present, baseline } = this.edits;
    const then = this.edits.idThen(node.id);
    const now = spanOf(clues.now, node.id, present);
    const was = spanOf(clues.was, then, baseline);
    const [branch, old] = [now?.branch ?? was?.branch ?? 'full'].flatMap((name) => [
      present.project.render(node.id).branches?.find((each) => each.name === name),
      baseline.project.render(then).branches?.find((each) => each.name === name),
    ]);
    if (!branch) return {};
    const { dialect } = present.project.engine();
    const [tokens, earlier] = [tokenize(branch.text, dialect), tokenize(old?.text ?? '', dialect)];
    const at = ({ start }: Span) => ({
      place: lineAt(present, node.file, branch.map.toSource({ start, end: start + 1 }).start),
      macro: branch.map.toMacro(start),
    });

    const [fresh, vanished] = [onlyIn(tokens, earlier), onlyIn(earlier, tokens)];
    const inside = now && fresh.find((token) => encloses(now, token));
    if (inside) return at(inside);
    const gone = was && vanished.some((token) => encloses(was, token));
    if (was && gone && old && this.edits.templateDiffers(node.id)) {
      const place = placeNow({ file: node.file, ...old.map.toSource(was) }, present, baseline);
      if (place) return { place };
    }
    // What a clue points at was not edited, so it is something that feeds it.
    const feeding = now
      ? fresh.findLast(({ start }) => start < now.start)
      : fresh.find(({ key }) => key === 'join' || key === 'union');
    const differing = tokens.find((token, index) => spelling(token) !== spelling(earlier[index]));
    const token = feeding ?? differing ?? tokens.at(-1);
    return token ? at(token) : {};
  }
}

/** The tokens that do not follow the same two tokens anywhere in the other text. */
function onlyIn(tokens: readonly Token[], other: readonly Token[]): Token[] {
  const trail = (list: readonly Token[], index: number) =>
    [index - 2, index - 1, index].map((each) => spelling(list[each])).join(' ');
  const trails = new Set(other.map((_, index) => trail(other, index)));
  return tokens.filter((_, index) => !trails.has(trail(tokens, index)));
}

function spanOf(clue: Clues['now'], id: string, analysis: Analysis) {
  if (clue?.kind === 'written') return { ...clue.span, branch: clue.branch };
  if (clue?.node !== id || clue.kind === 'yaml' || clue.kind === 'config') return undefined;
  const span = renderedSpan(analysis.digest(id), clue);
  return span && { ...span, branch: clue.branch };
}
