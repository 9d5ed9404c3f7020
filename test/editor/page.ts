import path from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { pageHtml } from '../../client/src/sidebar/page';
import type { ToExtension } from '../../shared/src/webview';
import { CLI } from '../lsp/editor';
import { launchBrowser } from './browser';

/** Playwright answers every request itself: nothing listens here. */
const ORIGIN = 'http://sidebar.test';
export const MARKUP = '<img src=x><b>&amp;</b>';

export interface OpenPage {
  readonly page: Page;
  /** What the page has sent to the extension. */
  readonly sent: ToExtension[];
  /** Stands in for the extension. */
  onMessage?: (message: ToExtension) => unknown;
}

/** Gives each test of a file the webview's page in plain Chromium, and fails it on any error. */
export function withPage(
  viewport: { width: number; height: number },
  take: (opened: OpenPage) => unknown,
): void {
  let browser: Browser;
  let page: Page;
  let errors: string[];
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  beforeEach(async () => {
    errors = [];
    page = await browser.newPage({ viewport });
    const opened: OpenPage = { page, sent: [] };
    page.on('pageerror', ({ message }) => errors.push(message));
    page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));
    await page.exposeFunction('record', (message: ToExtension) => {
      opened.sent.push(message);
      // The test may have ended, and closed the page, before an answer gets there.
      Promise.resolve(opened.onMessage?.(message)).catch(() => undefined);
    });
    await page.addInitScript('window.acquireVsCodeApi = () => ({ postMessage: record })');
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname !== '/')
        return route.fulfill({ path: path.join(path.dirname(CLI), 'webview', pathname) });
      const body = pageHtml({ origin: ORIGIN, script: 'main.js', style: 'main.css' });
      return route.fulfill({ contentType: 'text/html', body });
    });
    await page.goto(ORIGIN);
    await expect.poll(() => opened.sent).toEqual([{ type: 'ready' }]);
    take(opened);
  });

  afterEach(async () => {
    await page.close();
    // A breach of the page's content security policy would be here.
    expect(errors).toEqual([]);
  });
}
