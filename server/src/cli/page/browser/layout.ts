export type Link = readonly [from: string, to: string];

/** A box, or the place where a long link crosses a layer. */
export interface Slot {
  readonly layer: number;
  /** Of its middle. */
  y: number;
  readonly height: number;
  readonly neighbours: Slot[];
}

export interface Layout {
  readonly boxes: ReadonlyMap<string, Slot>;
  readonly routes: readonly { readonly link: Link; readonly slots: readonly Slot[] }[];
  readonly height: number;
}

/**
 * Puts boxes in layers, so that links run left to right and around the boxes between their ends.
 * It runs in the browser, as coordinates in the file would all change with each new model.
 */
export function layOut(ids: readonly string[], links: readonly Link[], boxHeight: number): Layout {
  const LANE_HEIGHT = 8;
  const SWEEPS = 12;

  // A link that closes a cycle has no say in the layers.
  const depths = new Map<string, number>();
  function depthOf(id: string): number {
    const known = depths.get(id);
    if (known !== undefined) return known;
    depths.set(id, -1);
    const parents = links.filter(([, to]) => to === id).map(([from]) => depthOf(from));
    const depth = Math.max(-1, ...parents) + 1;
    depths.set(id, depth);
    return depth;
  }
  // A box moves right, up to its first reader, if that makes its links shorter overall.
  for (const id of ids.toSorted((a, b) => depthOf(b) - depthOf(a))) {
    const readers = links.filter(([from]) => from === id).map(([, to]) => depthOf(to));
    if (readers.length > links.filter(([, to]) => to === id).length)
      depths.set(id, Math.max(depthOf(id), Math.min(...readers) - 1));
  }

  const layers: Slot[][] = [];
  function slotIn(layer: number, height: number): Slot {
    const slots = (layers[layer] ??= []);
    const slot = { layer, height, y: slots.length * boxHeight, neighbours: [] };
    slots.push(slot);
    return slot;
  }
  const boxes = new Map(ids.map((id) => [id, slotIn(depthOf(id), boxHeight)]));
  const lanes = new Map<string, Slot>();
  const routes = links.flatMap((link) => {
    const [from, to] = [boxes.get(link[0]), boxes.get(link[1])];
    if (!from || !to) return [];
    const slots = [from];
    for (let layer = from.layer + 1; layer < to.layer; layer++) {
      const lane = lanes.get(`${layer} ${link[0]}`) ?? slotIn(layer, LANE_HEIGHT);
      lanes.set(`${layer} ${link[0]}`, lane);
      slots.push(lane);
    }
    slots.push(to);
    slots.reduce((previous, slot) => {
      previous.neighbours.push(slot);
      slot.neighbours.push(previous);
      return slot;
    });
    return [{ link, slots }];
  });

  /** Each slot goes as near to its neighbours as it can; slots that collide move as a block. */
  function settle(slots: Slot[]): void {
    for (const slot of slots) {
      const { neighbours } = slot;
      if (neighbours.length > 0)
        slot.y = neighbours.reduce((sum, { y }) => sum + y, 0) / neighbours.length;
    }
    const blocks: { top: number; height: number; slots: Slot[] }[] = [];
    for (const slot of slots.sort((a, b) => a.y - b.y)) {
      let block = { top: slot.y - slot.height / 2, height: slot.height, slots: [slot] };
      for (let above = blocks.at(-1); above; above = blocks.at(-1)) {
        const overlap = above.top + above.height - block.top;
        if (overlap <= 0) break;
        const joined = [...above.slots, ...block.slots];
        const top = above.top - (overlap * block.slots.length) / joined.length;
        block = { top, height: above.height + block.height, slots: joined };
        blocks.pop();
      }
      blocks.push(block);
    }
    for (const block of blocks) {
      let { top } = block;
      for (const slot of block.slots) {
        slot.y = top + slot.height / 2;
        top += slot.height;
      }
    }
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) layers.forEach(settle);

  const all = layers.flat();
  const top = Math.min(...all.map(({ y, height }) => y - height / 2));
  for (const slot of all) slot.y -= top;
  return { boxes, routes, height: Math.max(...all.map(({ y, height }) => y + height / 2)) };
}
