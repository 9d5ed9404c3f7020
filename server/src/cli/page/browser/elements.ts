/** A string is always a text node: nothing in the page is ever parsed as markup. */
export type Content = Node | string | false | undefined;

export interface Elements {
  /** `selector` is a tag and its classes, such as `span.badge.never`. */
  readonly h: (selector: string, ...content: Content[]) => HTMLElement;
  readonly link: (href: string, ...content: Content[]) => HTMLElement;
  readonly hrefOf: (place: Readonly<Record<string, string>>) => string;
  readonly badge: (kind: string) => HTMLElement;
  /** A message with its backticked names as code. */
  readonly prose: (message: string) => HTMLElement;
  readonly table: (headings: readonly string[], rows: readonly HTMLElement[]) => HTMLElement;
  readonly counted: (count: number, noun: string) => string;
}

export function elements(): Elements {
  function h(selector: string, ...content: Content[]): HTMLElement {
    const [tag = 'div', ...classes] = selector.split('.');
    const element = document.createElement(tag);
    if (classes.length > 0) element.className = classes.join(' ');
    for (const each of content) if (each) element.append(each);
    return element;
  }
  return {
    h,
    link(href, ...content) {
      const anchor = h('a', ...content);
      anchor.setAttribute('href', href);
      return anchor;
    },
    hrefOf: (place) => `#${new URLSearchParams(place).toString()}`,
    badge: (kind) => h(`span.badge.${kind}`, kind.replace('_', ' ')),
    prose: (message) =>
      h('span', ...message.split('`').map((part, index) => (index % 2 ? h('code', part) : part))),
    table: (headings, rows) =>
      h(
        'div.scroll',
        h(
          'table',
          h('thead', h('tr', ...headings.map((each) => h('th', each)))),
          h('tbody', ...rows),
        ),
      ),
    counted: (count, noun) => `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`,
  };
}
