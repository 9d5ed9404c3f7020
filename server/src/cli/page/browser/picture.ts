import type { Elements } from './elements';
import type { layOut, Link } from './layout';

export interface Box {
  readonly id: string;
  readonly title: string;
  readonly note: string;
  /** The class that colours it. */
  readonly tone: string;
  readonly href?: string | undefined;
}

export interface Pictures {
  readonly draw: (boxes: readonly Box[], links: readonly Link[], focus?: string) => HTMLElement;
  /** What lies upstream and downstream of one item, nearest first. */
  readonly around: <Item>(focus: Item, graph: Graph<Item>) => HTMLElement;
}

interface Graph<Item> {
  readonly boxOf: (item: Item) => Box;
  readonly before: (item: Item) => readonly Item[];
  readonly after: (item: Item) => readonly Item[];
}

export function pictures({ h }: Elements, arrange: typeof layOut): Pictures {
  /** More boxes cannot be followed by eye; a click moves on to the next neighbourhood. */
  const MAX_BOXES_A_SIDE = 20;
  const MAX_CHARACTERS = 38;
  /** Any smaller, and the text is hard to read. */
  const MIN_SCALE = 0.8;
  const DENSE_LINKS = 60;
  const [BOX_HEIGHT, ROW_GAP, LAYER_GAP, MARGIN, PADDING] = [40, 12, 44, 14, 10];
  const [TITLE_CHARACTER, NOTE_CHARACTER] = [7.3, 6.3];

  function svg(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  }

  function shortened(text: string): string {
    const half = MAX_CHARACTERS / 2;
    return text.length > MAX_CHARACTERS ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text;
  }

  function draw(boxes: readonly Box[], links: readonly Link[], focus?: string): HTMLElement {
    const ids = boxes.map(({ id }) => id);
    const layout = arrange(ids, links, BOX_HEIGHT + ROW_GAP);
    const widths: number[] = [];
    for (const { id, title, note } of boxes) {
      const layer = layout.boxes.get(id)?.layer ?? 0;
      const text = Math.max(
        shortened(title).length * TITLE_CHARACTER,
        shortened(note).length * NOTE_CHARACTER,
      );
      widths[layer] = Math.max(widths[layer] ?? 0, Math.ceil(text) + 2 * PADDING);
    }
    const leftOf = (layer: number) =>
      widths.slice(0, layer).reduce((left, width) => left + width + LAYER_GAP, MARGIN);
    const fullWidth = leftOf(widths.length) - LAYER_GAP + MARGIN;
    const picture = svg('svg', {
      width: fullWidth,
      viewBox: `0 0 ${fullWidth} ${layout.height + 2 * MARGIN}`,
      class: links.length > DENSE_LINKS ? 'dense' : '',
      role: 'group',
      'aria-label': 'Lineage. Data flows from left to right.',
    });

    const paths = layout.routes.map(({ link, slots }) => {
      const steps = slots.map(({ layer, y: middle }, index) => {
        const [left, y, previous] = [leftOf(layer), middle + MARGIN, slots[index - 1]];
        const right = left + (widths[layer] ?? 0);
        if (!previous) return `M${right} ${y}`;
        const start = leftOf(previous.layer) + (widths[previous.layer] ?? 0);
        const bend = LAYER_GAP / 2;
        const curve = `C${start + bend} ${previous.y + MARGIN} ${left - bend} ${y} ${left} ${y}`;
        return index === slots.length - 1 ? `${curve}m-5 -3l5 3l-5 3` : `${curve}H${right}`;
      });
      return { link, path: picture.appendChild(svg('path', { d: steps.join('') })) };
    });

    for (const { id, title, note, tone, href } of boxes) {
      const { layer = 0, y: middle = 0 } = layout.boxes.get(id) ?? {};
      const [x, y, width] = [leftOf(layer), middle + MARGIN - BOX_HEIGHT / 2, widths[layer] ?? 0];
      const box = svg('a', { class: id === focus ? `${tone} focus` : tone, ...(href && { href }) });
      box.append(
        svg('title', {}, `${title}\n${note}`),
        svg('rect', { x, y, width, height: BOX_HEIGHT, rx: 6 }),
        svg('text', { x: x + PADDING, y: y + 17 }, shortened(title)),
        svg('text', { x: x + PADDING, y: y + 32, class: 'note' }, shortened(note)),
      );
      for (const event of ['mouseenter', 'mouseleave']) {
        box.addEventListener(event, () => {
          for (const { link, path } of paths)
            path.classList.toggle('lit', event === 'mouseenter' && link.includes(id));
        });
      }
      picture.append(box);
    }
    return framed(picture, fullWidth);
  }

  /** A picture that is too large scrolls, and a button shrinks it to fit. */
  function framed(picture: SVGElement, width: number): HTMLElement {
    const frame = h('div.picture', picture);
    const zoom = h('button', 'Show all');
    picture.style.minWidth = `${width * MIN_SCALE}px`;
    function centre(): void {
      const box = picture.querySelector('.focus')?.getBoundingClientRect();
      const view = frame.getBoundingClientRect();
      if (!box) frame.scrollTop = (frame.scrollHeight - view.height) / 2;
      else
        frame.scrollBy(
          (box.left + box.right - view.left - view.right) / 2,
          (box.top + box.bottom - view.top - view.bottom) / 2,
        );
    }
    zoom.addEventListener('click', () => {
      zoom.textContent = frame.classList.toggle('fit') ? 'Enlarge' : 'Show all';
      centre();
    });
    requestAnimationFrame(() => {
      zoom.hidden =
        frame.scrollWidth <= frame.clientWidth && frame.scrollHeight <= frame.clientHeight;
      centre();
    });
    return h('div.framed', frame, zoom);
  }

  function around<Item>(focus: Item, { boxOf, before, after }: Graph<Item>): HTMLElement {
    const centre = boxOf(focus);
    const boxes = new Map([[centre.id, centre]]);
    const links: Link[] = [];
    const omitted = new Set<string>();
    for (const next of [before, after]) {
      const queue = [focus];
      for (const item of queue) {
        const near = boxOf(item).id;
        for (const each of next(item)) {
          const box = boxOf(each);
          if (!boxes.has(box.id) && queue.length <= MAX_BOXES_A_SIDE) {
            boxes.set(box.id, box);
            queue.push(each);
          }
          if (boxes.has(box.id)) links.push(next === before ? [box.id, near] : [near, box.id]);
          else omitted.add(box.id);
        }
      }
    }
    return h(
      'div',
      draw([...boxes.values()], links, centre.id),
      omitted.size > 0 &&
        h(
          'small',
          `The nearest are shown, and ${omitted.size} or more are left out. Click a box to go on from there.`,
        ),
    );
  }

  return { draw, around };
}
