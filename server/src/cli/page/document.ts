import { createHash } from 'node:crypto';
import type { InventoryModel } from '../../../../shared/src/report';
import { GENERATED } from '../generated';
import { startPage } from './browser/app';
import { catalogueOf } from './browser/catalogue';
import { elements } from './browser/elements';
import { layOut } from './browser/layout';
import { modelView } from './browser/model-view';
import { overview } from './browser/overview';
import { pictures } from './browser/picture';
import { recordsOf } from './data';
import { STYLE } from './style';

/**
 * The page's script is the source text of these functions, which keeps it typed and linted with
 * no second build. So each of them must use only its arguments and the browser's globals.
 */
const PARTS = { catalogueOf, elements, layOut, pictures, modelView, overview };

/** One page that needs nothing else. The same models give the same bytes. */
export function inventoryPage(project: string, models: readonly InventoryModel[]): string {
  const parts = Object.entries(PARTS).map(([name, part]) => `${name}: ${String(part)}`);
  const script = `\n(${String(startPage)})({\n${parts.join(',\n')}\n});\n`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(STYLE)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const records = models.flatMap(recordsOf).map((record) => inertJson(record));
  const name = project.replace(/[^\p{L}\p{N}_ .-]/gu, (each) => `&#${each.codePointAt(0) ?? 0};`);
  return `<!doctype html>
<!-- ${GENERATED} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name}</title>
<style>${STYLE}</style>
</head>
<body>
<aside>
<a class="project" href="#">${name}<small>Grainline inventory</small></a>
<input type="search" placeholder="Search models and columns  ( / )" aria-label="Search models, columns and descriptions">
<p class="count" role="status"></p>
<nav aria-label="Models"></nav>
</aside>
<main><noscript>This page needs JavaScript. It uses no network.</noscript></main>
<script type="application/jsonl" id="records">
${records.join('\n')}
</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/** JSON on one line, in which nothing can close a script or open a comment. */
function inertJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
