import fs from 'node:fs';
import path from 'node:path';
import type { Row } from '../table';
import { coldCheck } from './cold';
import { figure, median, percentile } from './figures';
import { generateProject } from './generate';
import { scratchFolder } from './processes';
import { copyOf } from './subject';
import { typeIn, type TypingOptions } from './typing';

/** Generated projects of each size, and how the last compares with the first. */
export async function measureScale(
  sizes: readonly number[],
  options: TypingOptions,
): Promise<Row[]> {
  const measured: Record<string, number>[] = [];
  for (const size of sizes) {
    const root = scratchFolder();
    for (const [file, text] of Object.entries(generateProject(size, options.seed))) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.writeFileSync(path.join(root, file), text);
    }
    const cold = coldCheck(root, options.runs);
    const { keystrokes } = (await typeIn(copyOf(root), options)).settled;
    measured.push({
      models: cold.models,
      'cold CPU s': cold.cpuSeconds,
      'cold wall s': cold.wallSeconds,
      'peak MB': cold.peakMegabytes,
      'keystroke p50 ms': median(keystrokes),
      'keystroke p95 ms': percentile(keystrokes, 0.95),
    });
  }
  const [first, last] = [measured[0], measured[measured.length - 1]];
  const row = (cell: (heading: string) => string | number) =>
    Object.fromEntries(Object.keys(first).map((heading) => [heading, cell(heading)]));
  return [
    ...measured.map((each) => row((heading) => figure(each[heading]))),
    row((heading) => `× ${figure(last[heading] / first[heading])}`),
  ];
}
