export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#ffffff, #14171c);
  --panel: light-dark(#f6f7f9, #1b1f26);
  --line: light-dark(#dfe3e8, #2e343e);
  --edge: light-dark(#a3acb8, #56606e);
  --text: light-dark(#1c222b, #e3e7ed);
  --faint: light-dark(#5d6775, #98a2b0);
  --accent: light-dark(#0b62c4, #6db1ff);
  --green: light-dark(#17733a, #62cf8a);
  --amber: light-dark(#8f5a00, #e9b54e);
  --red: light-dark(#bb2a2a, #ff8a80);
  --tone: var(--faint);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.from_source, .outside, .never, .derived { --tone: var(--green); }
.computed, .declared, .read { --tone: var(--accent); }
.defaulted, .maybe, .partial { --tone: var(--amber); }
.aggregated { --tone: light-dark(#8636c4, #cf9cff); }
.ranked { --tone: light-dark(#04727c, #52d0dc); }
.constant { --tone: light-dark(#b02a74, #f593c6); }
.carried, .unknown { --tone: var(--faint); }
.unread { --tone: var(--red); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; height: 100vh; display: grid; grid-template-columns: 300px minmax(0, 1fr); background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
code { font: 0.92em var(--mono); }
small { display: block; color: var(--faint); font-size: 12px; font-weight: 400; }
aside { display: flex; flex-direction: column; min-height: 0; background: var(--panel); border-right: 1px solid var(--line); }
.project { padding: 16px 16px 12px; color: inherit; font-size: 17px; font-weight: 650; overflow-wrap: anywhere; }
input { margin: 0 12px; padding: 7px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; }
.count { margin: 8px 16px; color: var(--faint); font-size: 12px; }
nav { overflow-y: auto; padding-bottom: 16px; }
nav a { display: block; padding: 5px 16px 5px 13px; border-left: 3px solid transparent; color: inherit; content-visibility: auto; contain-intrinsic-size: auto 49px; }
nav a, nav small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
nav a:hover { background: var(--line); text-decoration: none; }
nav a[aria-current] { border-color: var(--accent); background: color-mix(in srgb, var(--accent) 12%, transparent); }
main { overflow-y: auto; padding: 24px 32px 64px; }
h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; }
h2 { margin: 28px 0 8px; font-size: 15px; }
h2 small { display: inline; margin-left: 10px; }
.description { max-width: 90ch; max-height: 12em; overflow-y: auto; white-space: pre-line; overflow-wrap: anywhere; }
.cards { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 16px; }
.card { flex: 1 1 160px; min-width: 0; padding: 12px 16px; border: 1px solid var(--line); border-radius: 8px; overflow-wrap: anywhere; }
.card.wide { flex: 2 1 320px; }
.card strong { font-size: 22px; }
.card p { margin: 4px 0 0; }
.notice { padding: 8px 12px; border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 10%, transparent); overflow-wrap: anywhere; }
.badge { display: inline-block; padding: 0 8px; border-radius: 10px; background: color-mix(in srgb, var(--tone) 13%, transparent); color: var(--tone); font-size: 12px; font-weight: 550; line-height: 20px; white-space: nowrap; }
.legend { display: flex; flex-wrap: wrap; gap: 6px; margin: 8px 0; }
.bar { display: flex; gap: 1px; min-width: 120px; height: 8px; margin-top: 7px; border-radius: 4px; overflow: hidden; }
.bar span { background: var(--tone); }
.bar .carried { opacity: 0.45; }
table { width: 100%; border-collapse: collapse; }
th { color: var(--faint); font-size: 12px; font-weight: 550; text-align: left; }
th, td { padding: 7px 10px; border-bottom: 1px solid var(--line); vertical-align: top; overflow-wrap: anywhere; }
th, td:has(> .badge:only-child) { white-space: nowrap; }
td:first-child { min-width: 22ch; }
tr.column small { max-width: 60ch; }
td .short { white-space: nowrap; }
tr.column { cursor: pointer; }
tr.column:hover, tr.open, tr.detail { background: var(--panel); }
tr.column small { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; }
tr.column.open small { display: block; }
tr.open td { border-bottom-color: transparent; }
tr.detail p { margin: 0 0 8px; }
.scroll { overflow-x: auto; }
.picture { contain: inline-size; max-height: 520px; overflow: auto; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
.detail .picture { background: var(--page); }
.framed { position: relative; }
.framed button { position: absolute; top: -28px; right: 0; padding: 2px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: var(--accent); font: inherit; font-size: 12px; cursor: pointer; }
.fit svg { min-width: 0 !important; max-height: 516px; }
.use { display: grid; grid-template-columns: 90px minmax(0, 1fr); align-items: baseline; }
svg { display: block; max-width: 100%; margin: auto; }
svg path { fill: none; stroke: var(--edge); stroke-width: 1.2; }
svg.dense path { stroke-opacity: 0.45; }
svg path.lit { stroke: var(--accent); stroke-width: 2; stroke-opacity: 1; }
svg rect { fill: color-mix(in srgb, var(--tone) 9%, var(--page)); stroke: color-mix(in srgb, var(--tone) 60%, var(--page)); }
svg .focus rect { fill: color-mix(in srgb, var(--tone) 22%, var(--page)); stroke: var(--tone); stroke-width: 2.5; }
svg text { fill: var(--text); font: 12px var(--mono); }
svg text.note { fill: var(--tone); font: 11px system-ui, sans-serif; }
svg a:hover { text-decoration: none; }
svg a[href]:hover rect { stroke: var(--tone); stroke-width: 2; }
@media (max-width: 800px) {
  body { grid-template-columns: minmax(0, 1fr); grid-template-rows: 35vh minmax(0, 1fr); }
  main { padding: 16px; }
  table { min-width: 720px; }
}
`;
