import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Lineage } from '../../../shared/src/protocol';
import { send } from './channel';
import { BOX_HEIGHT, BOX_PADDING, layOut, type Box } from './lineage-layout';
import { PROVENANCE } from './provenance';

export function LineageGraph({ lineage }: { readonly lineage: Lineage }) {
  // Each edit sends the graph anew, and it seldom differs.
  const picture = useMemo(() => layOut(lineage), [JSON.stringify(lineage)]);
  const { width, height, boxes, arrows } = picture;
  const frame = useRef<HTMLDivElement>(null);
  const focus = boxes.find(({ node }) => node.side === 'focus');
  const centre = focus ? focus.x + focus.width / 2 : 0;
  useLayoutEffect(() => {
    frame.current?.scrollTo({ left: centre - frame.current.clientWidth / 2 });
  }, [centre]);
  return (
    <>
      <div ref={frame} class="lineage">
        <svg
          width={width}
          height={height}
          role="group"
          aria-label="Lineage, from sources to readers"
        >
          <marker id="arrow" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto">
            <path d="M0,0 L6,3 L0,6 z" />
          </marker>
          {arrows.map((path) => (
            <path class="edge" d={path} marker-end="url(#arrow)" />
          ))}
          {boxes.map((box) => (
            <ColumnBox key={box.node.id} box={box} />
          ))}
        </svg>
      </div>
      {picture.truncated && <p class="muted">Only the nearest columns are drawn.</p>}
    </>
  );
}

function ColumnBox({ box }: { readonly box: Box }) {
  const { model, column, side, provenance, location } = box.node;
  const label = [
    `${model}.${column}`,
    side === 'focus' ? 'this column' : side,
    ...(provenance ? [PROVENANCE[provenance].label] : []),
  ].join(', ');
  const open = () => {
    if (!location) return;
    // The view follows the editor, and so goes on with this column in its own model.
    send({ type: 'chooseColumn', uri: location.uri, column });
    send({ type: 'open', location });
  };
  return (
    <g
      class={`node ${side} ${provenance ?? ''}`}
      transform={`translate(${box.x},${box.y})`}
      role={location ? 'link' : 'img'}
      tabindex={location ? 0 : undefined}
      aria-label={label}
      onClick={open}
      onKeyDown={(event) => {
        if (event.key === 'Enter') open();
      }}
    >
      <title>{label}</title>
      <rect class="box" width={box.width} height={BOX_HEIGHT} rx="4" />
      <rect class="stripe" x="3" y="6" width="3" height={BOX_HEIGHT - 12} rx="1.5" />
      <text class="model" x={BOX_PADDING} y="15">
        {box.model}
      </text>
      <text x={BOX_PADDING} y="30">
        {box.column}
      </text>
    </g>
  );
}
