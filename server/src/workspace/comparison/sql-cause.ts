import type { Clues } from '../../contracts/change';
import { asMap, dig } from '../../project/data';
import { projectFile } from '../../project/layout';
import type { Node } from '../../project/node';
import { readYaml } from '../../project/yaml-data';
import { tokenize, type Token } from '../../sql/tokenize';
import { encloses, type Place, type Span } from '../../text/span';
import type { Analysis } from '../analysis';
import { renderedSpan } from '../digest';
import { DEFINES_MACRO, spelling, type Edits } from './edits';
import type { Cause } from './model-change';
import { firstEdit, lineAt, placeNow, squeezed } from './places';

/** Finds the edit behind a difference in a model's rendered SQL: its file, a macro or a var. */
export class SqlCauses {
  private shared: readonly Cause[] | undefined;

  constructor(private readonly edits: Edits) {}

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

    const named = (text: string) =>
      this.macrosAndVars().find(({ label }) => text.split(/\W+/).includes(label));
    const macro = spot.macro && macroAround(spot.macro, present);
    const inMacro = macro && (named(macro.name) ?? named(macro.text));
    const found = inMacro ?? named(written);
    if (own) return found ?? mine;
    return found ?? named(template) ?? (template === old ? undefined : mine);
  }

  /** The macros and vars that were edited. */
  macrosAndVars(): readonly Cause[] {
    return (this.shared ??= [...editedMacros(this.edits), ...editedVars(this.edits)]);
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

interface Macro {
  readonly name: string;
  readonly start: number;
  readonly text: string;
}

function macrosIn(text: string): Macro[] {
  const starts = [...text.matchAll(new RegExp(DEFINES_MACRO, 'g'))];
  return starts.map((match, index) => ({
    name: match[1] ?? '',
    start: match.index,
    text: text.slice(match.index, starts[index + 1]?.index),
  }));
}

function macroAround({ file, start }: Place, { host }: Analysis): Macro | undefined {
  return macrosIn(host.read(file)?.text ?? '').findLast((macro) => macro.start <= start);
}

function editedMacros(edits: Edits): Cause[] {
  const { present, baseline } = edits;
  return [...edits.files()].flatMap((file) => {
    const [now = [], was = []] = [present, baseline].map(({ host }) =>
      /\.csv$/i.test(file) ? [] : macrosIn(host.read(file)?.text ?? ''),
    );
    return now.flatMap(({ name, start, text }): Cause[] => {
      const old = was.find((macro) => macro.name === name)?.text ?? '';
      if (old.replace(/\s+/g, '') === text.replace(/\s+/g, '')) return [];
      let same = 0;
      while (same < text.length && text[same] === old[same]) same += 1;
      return [{ kind: 'macro', label: name, place: lineAt(present, file, start + same) }];
    });
  });
}

function editedVars({ present, baseline }: Edits): Cause[] {
  const file = projectFile(present.project.root);
  const [now, was] = [present, baseline].map(({ host }) => readYaml(file, host).data);
  const within = (path: readonly string[]): Cause[] =>
    Object.keys({ ...asMap(dig(was, ...path)), ...asMap(dig(now, ...path)) }).flatMap((name) => {
      const at = { file, path: [...path, name] };
      if (JSON.stringify(dig(was, ...at.path)) === JSON.stringify(dig(now, ...at.path))) return [];
      const key =
        dig(now, ...at.path) === undefined ? undefined : present.project.locate(at, 'key');
      const place = key ? lineAt(present, file, key.start) : firstEdit(file, present, baseline);
      // A map at the top may be a var, or the vars of a package.
      return [...(path.length === 1 ? within(at.path) : []), { kind: 'var', label: name, place }];
    });
  return within(['vars']);
}
