import type { Frame, Locator, Page } from 'playwright-core';
import { vi } from 'vitest';

const ATTEMPT_MS = 5000;

/** What a person does in the editor's window. */
export class Workbench {
  constructor(readonly page: Page) {}

  get status(): Locator {
    return this.page.locator('.statusbar-item', { hasText: 'Grainline' });
  }

  /** The first editor group's text. */
  get source(): Locator {
    return this.page.locator('.editor-instance .monaco-editor').first();
  }

  /** The second group's, where rendered SQL opens. */
  get beside(): Locator {
    return this.page.locator('.editor-instance .monaco-editor').nth(1);
  }

  get lens(): Locator {
    return this.source.locator('.codelens-decoration a');
  }

  squiggles(severity: 'error' | 'warning'): Locator {
    return this.source.locator(`.squiggly-${severity}`);
  }

  async textOf(editor: Locator): Promise<string> {
    // Lines stand in the page in the order in which they were drawn.
    const lines = await editor
      .locator('.view-line')
      .evaluateAll((nodes) =>
        nodes
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((node) => node.textContent),
      );
    return lines.join('\n').replaceAll('\u00a0', ' ');
  }

  press(keys: string): Promise<void> {
    return this.page.keyboard.press(keys);
  }

  async command(name: string): Promise<void> {
    await this.quickOpen(`>${name}`, name);
  }

  /** Opens a model. */
  async open(file: string): Promise<void> {
    await this.openOther(file);
    // Its code lens moves every line down when it arrives.
    await this.lens.first().waitFor();
  }

  async openOther(file: string): Promise<void> {
    const name = file.slice(file.lastIndexOf('/') + 1);
    await this.quickOpen(file, name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
  }

  async replaceLine(line: number, text: string): Promise<void> {
    await this.goTo(line);
    await this.press('Shift+End');
    await this.page.keyboard.type(text);
  }

  /** Points at the first place where the open file says `text`, and returns the hover. */
  async hover(text: string): Promise<Locator> {
    await this.page.mouse.move(0, 0);
    await this.press('Escape');
    const point = await vi.waitUntil(() => this.source.evaluate(centreOfText, text), 10_000);
    await this.page.mouse.move(point.x, point.y, { steps: 5 });
    const hover = this.source.locator('.monaco-hover:visible');
    await hover.waitFor();
    return hover;
  }

  /** Takes the first quick fix at the cursor whose title matches. */
  async quickFix(title: RegExp, screenshot?: string): Promise<void> {
    const bulb = this.source.locator('.lightBulbWidget, [class*="codicon-gutter-lightbulb"]');
    await bulb.filter({ visible: true }).first().waitFor();
    await this.press('ControlOrMeta+.');
    const actions = this.page.locator('.action-widget .monaco-list-row.action');
    await actions.first().waitFor();
    if (screenshot) await this.screenshot(screenshot);
    const titles = await actions.allInnerTexts();
    const wanted = titles.findIndex((each) => title.test(each));
    if (wanted < 0) throw new Error(`No quick fix matches ${title}: ${titles.join('; ')}`);
    for (let row = 0; row < wanted; row++) await this.press('ArrowDown');
    await this.press('Enter');
  }

  /** The content of one of the sidebar's webviews, once it shows the given state. */
  view(state: 'findings' | 'changes' | 'model' | 'review' | 'witness'): Promise<Frame> {
    const find = async () => {
      for (const frame of this.page.frames()) {
        const marker = frame.locator(`[data-ready="${state}"]`);
        // A frame may be detached while it is asked.
        if (await marker.count().catch(() => 0)) return frame;
      }
      return undefined;
    };
    return vi.waitUntil(find, { timeout: 60_000, interval: 250 });
  }

  async setTheme(name: string): Promise<void> {
    await this.command('Preferences: Color Theme');
    await this.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(name);
    await this.pick(name);
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `.cache/screenshots/${name}.png` });
  }

  /** Accepts the first row of the open quick pick that holds `label`. */
  pick(label: string): Promise<void> {
    return this.row(label).click();
  }

  private row(label: string): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
  }

  /** Tries again if the box closes, as it does when an earlier step takes the focus late. */
  private async quickOpen(text: string, label: string): Promise<void> {
    const attempt = async () => {
      await this.press('F1');
      await this.page.locator('.quick-input-box input').fill(text, { timeout: ATTEMPT_MS });
      await this.row(label).click({ timeout: ATTEMPT_MS });
    };
    await vi.waitFor(attempt, 8 * ATTEMPT_MS);
  }
}

/** Runs in the page. */
function centreOfText(editor: Element, text: string): { x: number; y: number } | undefined {
  for (const line of editor.querySelectorAll('.view-line')) {
    const start = line.textContent.replaceAll('\u00a0', ' ').indexOf(text);
    if (start < 0) continue;
    let offset = start + Math.floor(text.length / 2);
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const length = node.textContent?.length ?? 0;
      if (offset < length) {
        const range = document.createRange();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        const { x, y, width, height } = range.getBoundingClientRect();
        return { x: x + width / 2, y: y + height / 2 };
      }
      offset -= length;
    }
  }
  return undefined;
}
