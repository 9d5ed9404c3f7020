import { COLLECTION_STYLE, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from 'js-yaml';
import { YAMLException, type Event, type ScalarEvent } from 'js-yaml';
import { Alias, Pair, Scalar, YAMLMap, YAMLSeq, type Node as YamlNode } from 'yaml';

/**
 * The nodes that the lenient parser would give, in a third of its time, but with only ranges,
 * anchors and the text of keys. Undefined for text that is broken or unusual.
 */
export function parseRanges(text: string): YamlNode | undefined {
  try {
    return new RangeReader(text, parseEvents(text, {})).document();
  } catch (error) {
    if (error instanceof YAMLException || error instanceof Unusual) return undefined;
    throw error;
  }
}

class Unusual extends Error {}

const GAP = /(?:[\s,]|#.*)*/y;
const BEFORE_BLOCK_SCALAR = /(?:[\s:-]|#.*|&\S+)*/y;
/** The `:` or `-` of a value that is left out. */
const INDICATOR = /(?:\s|#.*$)*[:-]/my;
const COMMENT_LINE = /\s*#.*/y;
const REST_OF_LINE = /[ \t]*(?:#.*)?/y;
/** Keys that may stand for a number, a flag or null, and so have another name in a path. */
const RESOLVED_KEY = /^(?:[-+]?[\d.].*|~|null|true|false|yes|no|on|off)$/i;

class RangeReader {
  private index = 0;
  /** Where the text that has been read ends. */
  private end = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  document(): YamlNode | undefined {
    this.index = 1;
    return this.node();
  }

  /** Undefined at the end of a collection. */
  private node(isKey = false): YamlNode | undefined {
    const event = this.events[this.index++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    const anchor = event.anchorStart < 0 ? '' : this.text.slice(event.anchorStart, event.anchorEnd);
    if (isKey && (anchor || event.type !== EVENT_ID.SCALAR)) throw new Unusual();
    if (event.type === EVENT_ID.ALIAS) {
      return this.spanning(new Alias(anchor), event.anchorStart - 1, event.anchorEnd);
    }
    if (event.tagStart >= 0) throw new Unusual();
    if (event.type === EVENT_ID.SCALAR) return anchored(this.scalar(event, isKey), anchor);
    this.end = event.start;
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    if (isFlow && !'[{'.includes(this.text.charAt(this.end++))) throw new Unusual();
    const node = event.type === EVENT_ID.MAPPING ? this.mapping() : this.sequence();
    const end = isFlow ? this.closingBracket() + 1 : this.endOfBlock(event.start);
    return anchored(this.spanning(node, event.start, end), anchor);
  }

  private mapping(): YAMLMap {
    const map = new YAMLMap();
    for (let key; (key = this.node(true));) map.items.push(new Pair(key, this.node()));
    return map;
  }

  private sequence(): YAMLSeq {
    const sequence = new YAMLSeq();
    for (let item; (item = this.node());) sequence.items.push(item);
    return sequence;
  }

  private scalar(event: ScalarEvent, isKey: boolean): Scalar {
    const { style, valueStart, valueEnd } = event;
    const name = isKey ? getScalarValue(this.text, event) : '';
    if (isKey && (name === '' || RESOLVED_KEY.test(name))) throw new Unusual();
    const scalar = new Scalar(name);
    if (style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK) {
      return this.spanning(scalar, this.skip(BEFORE_BLOCK_SCALAR), this.lastContent(valueEnd));
    }
    if (valueStart < 0) return this.spanning(scalar, this.skip(INDICATOR), this.skip(INDICATOR));
    const quote = style === SCALAR_STYLE.PLAIN ? 0 : 1;
    return this.spanning(scalar, valueStart - quote, valueEnd + quote);
  }

  private lastContent(before: number): number {
    let end = before;
    while (/\s/.test(this.text.charAt(end - 1))) end--;
    return end;
  }

  /** A block takes in the comments after it that are indented further than it is. */
  private endOfBlock(start: number): number {
    const indent = start - this.text.lastIndexOf('\n', start) - 1;
    this.end = this.skip(REST_OF_LINE);
    for (let end; (end = this.skip(COMMENT_LINE)) > this.end; this.end = end) {
      const line = this.text.slice(this.text.lastIndexOf('\n', end - 1) + 1, end);
      if (line.indexOf('#') <= indent) break;
    }
    return this.end;
  }

  private closingBracket(): number {
    const at = this.skip(GAP);
    if (!']}'.includes(this.text.charAt(at))) throw new Unusual();
    return at;
  }

  private spanning<Node extends YamlNode>(node: Node, start: number, end: number): Node {
    node.range = [start, end, end];
    this.end = end;
    return node;
  }

  private skip(pattern: RegExp): number {
    pattern.lastIndex = this.end;
    return pattern.test(this.text) ? pattern.lastIndex : this.end;
  }
}

function anchored<Node extends Scalar | YAMLMap | YAMLSeq>(node: Node, anchor: string): Node {
  if (anchor) node.anchor = anchor;
  return node;
}
