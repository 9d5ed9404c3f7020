import { grainText } from '../../contracts/changes';
import type { Proof, Site } from '../../facts/evidence';
import type { Analysis } from '../../workspace/analysis';
import type { Grain } from '../../workspace/meaning/grain';
import type { Gap } from '../../workspace/model';
import { cut, link, phrase, plainText, series, type Line, type Part } from './markup';

/** A hover is read at a glance; the sidebar and the links have the rest. */
const MAX_DESCRIPTION_LENGTH = 240;
const MAX_REASON_LENGTH = 120;
const MAX_STEPS = 2;

/** A phrase of the analysis, linked to the place that it speaks of. */
export function cited(analysis: Analysis, { says, site }: { says: string; site: Site }): Part {
  return link(phrase(says), () => analysis.locate(site));
}

/** " (declared: the `unique` test on …)"; nothing for what is evident from the expression. */
export function because(analysis: Analysis, { origin, steps }: Proof): Line {
  const distinct = [...new Map(steps.map((step) => [step.says, step])).values()];
  if (distinct.length === 0) return [];
  // Whoever vouches for the fact comes first, so that it is never among the steps left out.
  const voucher = distinct.find(({ site }) => site.kind === 'yaml' || site.kind === 'config');
  const ordered = voucher ? [voucher, ...distinct.filter((step) => step !== voucher)] : distinct;
  const cites = ordered.map((step) => [cited(analysis, step)]);
  return [` (${origin}: `, ...series(cites, MAX_STEPS), ')'];
}

/** Its first paragraph: what follows is often a table, which one line cannot hold. */
export function described(description: string): Line {
  const [opening = '', more] = description.trim().split(/\n\s*\n|\n\s*(?=\|)/, 2);
  return phrase(cut(more === undefined ? opening : `${opening} …`, MAX_DESCRIPTION_LENGTH));
}

/** "one row per order_id", for where there is no markup. */
export function grainLabel(grain: Grain): string {
  return plainText(phrase(grainText(grain)));
}

/** "line 3: expected a closing bracket". */
export function gapText(analysis: Analysis, file: string, { reason, span }: Gap): string {
  const where = span ? `line ${analysis.lines(file).lineAt(span.start) + 1}: ` : '';
  return where + cut(reason, MAX_REASON_LENGTH).replace(/\.$/, '');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
